//! `render` and `play` on machines with and without a GPU and a display.

use serde_json::json;

use crate::support::{Folder, Outcome, dot};

/// wgpu is told to use a back end that the program does not have.
fn without_gpu(folder: &Folder, line: &str) -> Outcome {
    Outcome::of(folder.command(line).env("WGPU_BACKEND", "noop"))
}

/// Whether `--backend gpu` finds an adapter.
#[cfg(feature = "gpu")]
pub fn has_adapter() -> bool {
    let outcome = Folder::with(&dot(json!({}))).run("render FILE -o out.png --size 1 --backend gpu");
    !outcome.stderr.contains("there is no GPU") || crate::skip::for_lack_of::<()>("a GPU adapter").is_some()
}

#[test]
fn without_a_gpu_auto_says_that_it_took_the_cpu_and_gpu_is_an_error() {
    let folder = Folder::with(&dot(json!({})));
    let refused = without_gpu(&folder, "render FILE -o out.png --backend gpu");
    let (status, cause) =
        if cfg!(feature = "gpu") { (1, "there is no GPU") } else { (2, "without the feature `gpu`") };
    assert!(refused.status == status && refused.stderr.contains(cause), "{refused:?}");
    assert!(refused.stderr.contains("--backend cpu") && !folder.path("out.png").exists());

    let drawn = without_gpu(&folder, "render FILE -o out.png --size 32 --backend auto");
    assert!(drawn.status == 0 && drawn.stdout.contains("by the CPU preview"), "{drawn:?}");
}

#[test]
#[cfg(feature = "gpu")]
fn stills_sheets_and_animations_are_drawn_on_the_gpu() {
    use image::RgbImage;
    if !has_adapter() {
        return;
    }
    let folder = Folder::with(&dot(json!({})));
    let last_frame = |name: &str| {
        let (bytes, mut options) = (folder.read(name), gif::DecodeOptions::new());
        options.set_color_output(gif::ColorOutput::RGBA);
        let mut screen = RgbImage::new(70, 50);
        for frame in options.read_info(bytes.as_slice()).unwrap().into_iter().map(Result::unwrap) {
            let changed = screen.pixels_mut().zip(frame.buffer.chunks(4)).filter(|(_, new)| new[3] > 0);
            changed.for_each(|(pixel, new)| pixel.0.copy_from_slice(&new[..3]));
        }
        screen
    };
    for (name, flags) in [("out.png", "--supersample=3"), ("out.png", "--sheet=3"), ("out.gif", "--fps=5")] {
        let [gpu, cpu] = [("gpu", "by the GPU"), ("cpu", "by the CPU")].map(|(backend, credit)| {
            let outcome =
                folder.expect(0, &format!("render FILE -o {name} --size 70x50 {flags} --backend {backend}"));
            assert!(outcome.stdout.contains(credit), "{outcome:?}");
            if name.ends_with("gif") { last_frame(name) } else { folder.picture(name) }
        });
        assert_eq!(gpu.dimensions(), cpu.dimensions());
        assert!(crate::support::lit_pixels(&gpu) > 20);
        assert!(gpu.iter().zip(cpu.iter()).all(|(a, b)| a.abs_diff(*b) <= 8), "{flags}");
    }
}

#[test]
#[cfg(any(target_os = "linux", not(feature = "viewer")))]
fn play_without_a_display_points_to_render() {
    let folder = Folder::with(&dot(json!({})));
    let outcome = Outcome::of(folder.command("play FILE").env_remove("DISPLAY"));
    let (status, cause) =
        if cfg!(feature = "viewer") { (1, "no display") } else { (2, "without the feature `viewer`") };
    assert!(outcome.status == status && outcome.stderr.contains(cause), "{outcome:?}");
    assert!(outcome.stderr.contains("emberlane render"));
}

#[test]
#[cfg(feature = "viewer")]
fn play_refuses_a_missing_file_and_a_folder_without_effects() {
    let folder = Folder::with("{}");
    folder.write("empty/notes.txt", "nothing");
    assert!(folder.expect(1, "play absent.particle.json").stderr.contains("cannot read the file"));
    assert!(folder.expect(1, "play empty").stderr.contains("no effect files"));
}
