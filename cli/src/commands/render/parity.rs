//! Tests that the CPU and the GPU draw the same pictures. Each is a check on the other.

use std::path::{Path, PathBuf};
use std::{collections::HashMap, env, fs};

use emberlane::CompileOptions;
use emberlane_formats::format_of_file;
use image::{Rgb, RgbImage};
use walkdir::WalkDir;

use crate::gpu::{Gpu, GpuPreview, add_effect, testing};
use crate::{input::Input, preview::Preview, statistics::Sorted};

/// The most that two pictures may differ, in 255ths.
const TOLERANCE: f64 = 2.0;
/// A still of the best moment, and moments from the start to the end.
const FLAGS: [&str; 2] = ["--size=192", "--size=128 --sheet=3"];
/// With the adapter's own limits geometry is built from the columns, and with WebGL2's it goes up finished.
const DEVICES: [&str; 2] = ["the adapter's limits", "WebGL2's limits"];
const REPOSITORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[test]
fn on_the_sample_effects() {
    compare_all(&Path::new(REPOSITORY).join("effects"), "effects");
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn on_the_corpus() {
    let corpus = env::var_os("EMBERLANE_CORPUS").expect("EMBERLANE_CORPUS should name the corpus");
    compare_all(Path::new(&corpus), "corpus");
}

#[test]
fn with_any_exposure_bloom_and_floor_in_either_colour_space() {
    let Some(mut on_gpus) = open_devices() else { return };
    let flags = [
        "--size=150x70 --exposure=1.5 --bloom=2 --tone-map=filmic --floor",
        "--size=64x300 --exposure=-1 --bloom=1 --tone-map=none --floor=-0.5 --supersample=3",
    ];
    for name in ["effects/aurora/flame.mdl", "effects/native/muzzle-flash.ember"] {
        let worst = compare(&Path::new(REPOSITORY).join(name), name, flags, &mut on_gpus);
        assert!(worst.iter().all(|worst| worst.unwrap() < 0.25 * TOLERANCE), "{name}: {worst:?}");
    }
}

#[test]
fn the_difference_is_a_mean_over_what_either_picture_covers() {
    let picture = |pixels: [[u8; 3]; 4]| RgbImage::from_fn(4, 1, |x, _| Rgb(pixels[x as usize]));
    let (one, other) =
        (picture([[9; 3], [9; 3], [18; 3], [50; 3]]), picture([[9; 3], [9, 0, 9], [9; 3], [50; 3]]));
    assert_eq!(difference(&one, &other, [9; 3]), Some(4.0));
    assert_eq!(difference(&picture([[9; 3]; 4]), &picture([[9; 3]; 4]), [9; 3]), None);
}

/// In the order of [`DEVICES`].
fn open_devices() -> Option<[GpuPreview; 2]> {
    let gpu = testing::gpu()?;
    let limited = Gpu::open_within(wgpu::Limits::downlevel_webgl2_defaults(), gpu.adapter.clone()).unwrap();
    Some([gpu, limited].map(|gpu| GpuPreview::new(gpu).unwrap()))
}

fn compare_all(folder: &Path, label: &str) {
    let Some(mut on_gpus) = open_devices() else { return };
    let entries =
        WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<PathBuf> = entries.filter(|path| format_of_file(path).unwrap().is_some()).collect();
    let mut allowed = exceptions();
    allowed.retain(|name, _| name.starts_with(label));

    let (mut differences, mut misses) = (DEVICES.map(|_| Vec::new()), Vec::new());
    for file in &files {
        let name =
            Path::new(label).join(file.strip_prefix(folder).unwrap()).to_string_lossy().replace('\\', "/");
        let worst = compare(file, &name, FLAGS, &mut on_gpus);
        println!("{name}: {worst:.3?}");
        let limit = allowed.remove(&name).unwrap_or(TOLERANCE);
        for ((device, worst), differences) in DEVICES.iter().zip(worst).zip(&mut differences) {
            let miss = worst.filter(|&worst| worst >= limit);
            misses.extend(miss.map(|worst| format!("{name}, with {device}: {worst:.2}")));
            differences.extend(worst);
        }
    }
    for (device, differences) in DEVICES.iter().zip(differences) {
        let (shown, sorted) = (differences.len(), Sorted::new(differences));
        let [median, worst] = [0.5, 1.0].map(|fraction| sorted.quantile(fraction));
        println!(
            "{label}, {device}: {shown} of {} files show; median {median:.3}, worst {worst:.3}",
            files.len()
        );
        assert!(shown * 10 > files.len() * 8, "too few files have a picture to compare");
    }
    assert!(misses.is_empty(), "the GPU's pictures differ from the CPU's: {misses:#?}");
    assert!(allowed.is_empty(), "these exceptions name no file: {allowed:?}");
}

/// The greatest difference in any of a file's pictures, on each device. With `EMBERLANE_PICTURES` set, the pairs
/// that miss are saved in that folder.
fn compare(file: &Path, name: &str, flags: [&str; 2], on_gpus: &mut [GpuPreview; 2]) -> [Option<f64>; 2] {
    let renders = flags.map(|flags| super::parse(file, flags));
    let loaded = emberlane_formats::load(file, &renders[0].1.load_options());
    let (input, diagnostics) = Input::compile(file, loaded, &renders[0].1, &CompileOptions::default());
    let input = input.unwrap_or_else(|| panic!("{name}: {}", diagnostics[0]));
    let (on_cpu, space) =
        (Preview::new(input.program.effect(), &input.images), input.program.effect().color_space);
    for on_gpu in &mut *on_gpus {
        add_effect(&mut on_gpu.renderer, &input.program, &input.images).unwrap();
    }

    let mut worst = [None; 2];
    for (render, shared) in &renders {
        let plan = render.plan(render.output_kind().unwrap(), &input, &on_cpu, shared).unwrap();
        // A floor or a glow covers much of a picture, and would thin out a difference in the effect itself.
        let mut stagings = vec![plan.staging, plan.staging.background.into()];
        stagings.dedup();
        for (snapshot, &staging) in
            plan.snapshots.iter().flat_map(|it| stagings.iter().map(move |staging| (it, staging)))
        {
            let cpu = on_cpu.draw(snapshot.frame.view(), &plan.lens, staging);
            for (device, on_gpu) in on_gpus.iter_mut().enumerate() {
                let gpu = on_gpu.draw(snapshot.frame.view(), &plan.lens, space, staging).unwrap();
                let difference = difference(&cpu, &gpu, staging.background);
                if let Some(folder) =
                    env::var_os("EMBERLANE_PICTURES").filter(|_| difference >= Some(TOLERANCE))
                {
                    let stem = format!("{}-{}", name.replace('/', "-"), snapshot.step);
                    let path = |side| Path::new(&folder).join(format!("{stem}-{side}.png"));
                    cpu.save(path("cpu")).and(gpu.save(path(["gpu", "webgl2"][device]))).unwrap();
                }
                worst[device] = worst[device].into_iter().chain(difference).reduce(f64::max);
            }
        }
    }
    on_gpus.iter_mut().for_each(|on_gpu| on_gpu.renderer.remove_program(&input.program));
    worst
}

/// The mean difference of a channel over the pixels that either picture covers, if there are any.
fn difference(one: &RgbImage, other: &RgbImage, background: [u8; 3]) -> Option<f64> {
    let covered = one.pixels().zip(other.pixels()).filter(|(a, b)| a.0 != background || b.0 != background);
    let channels = covered.flat_map(|(a, b)| a.0.into_iter().zip(b.0));
    let (sum, count) =
        channels.fold((0.0, 0.0), |(sum, count), (a, b)| (sum + f64::from(a.abs_diff(b)), count + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The files that are known to differ, and by less than how much.
fn exceptions() -> HashMap<String, f64> {
    let table = fs::read_to_string(Path::new(REPOSITORY).join(".ci/picture-exceptions.tsv")).unwrap();
    let row = |line: &str| match Vec::from_iter(line.split('\t'))[..] {
        [file, limit, cause] if !cause.is_empty() => (file.into(), limit.parse().unwrap()),
        _ => panic!("an exception has a file, a limit and a cause: {line}"),
    };
    table.lines().filter(|line| !line.starts_with('#')).map(row).collect()
}
