//! An sRGB effect in a target of linear light, against the exact picture, which a target of encoded bytes gives.

use std::path::{Path, PathBuf};

use emberlane::draw::{Camera, Frame};
use emberlane::effect::{Blend, ColorSpace, Filter};
use emberlane::glam::{Affine3A, Vec3};
use emberlane::{Effect, World};
use emberlane_wgpu::{Image, Target, Viewpoint};
use wgpu::TextureFormat::{self, Rgba8Unorm, Rgba8UnormSrgb, Rgba16Float};

use crate::support::effects::*;
use crate::support::{Rig, effect_files, front, gallery, with};

/// Dark, middling and light, encoded.
const BACKGROUNDS: [Vec3; 3] =
    [Vec3::new(0.06, 0.06, 0.08), Vec3::new(0.3, 0.32, 0.3), Vec3::new(0.55, 0.62, 0.7)];
const LINEAR_FORMATS: [TextureFormat; 2] = [Rgba16Float, Rgba8UnormSrgb];
const SIDE: u32 = 96;

fn decode(level: f32) -> f32 {
    if level <= 0.04045 { level / 12.92 } else { ((level + 0.055) / 1.055).powf(2.4) }
}

fn encode(light: f32) -> f32 {
    if light <= 0.003_130_8 { light.max(0.0) * 12.92 } else { 1.055 * light.min(1.0).powf(1.0 / 2.4) - 0.055 }
}

/// The pixels that a display would show of a `frame` over an encoded `background`, in 255ths.
fn shown(
    rig: &mut Rig,
    frame: &Frame,
    viewpoint: Viewpoint<'_>,
    format: TextureFormat,
    background: Vec3,
) -> Vec<Vec3> {
    let target = with(Target::new(format), |target| target.depth = viewpoint.target.depth);
    rig.background = if format == Rgba8Unorm { background } else { background.map(decode) };
    let viewpoint = with(viewpoint, |viewpoint| viewpoint.target = target);
    rig.stats = rig.renderer.prepare(frame.view().items(), &mut [(&mut rig.list, &viewpoint)]).unwrap();
    let pixels =
        rig.paint(target, |pass| rig.list.draw(pass)).pixels.into_iter().map(|pixel| pixel.truncate());
    pixels.map(|pixel| 255.0 * if format == Rgba16Float { pixel.map(encode) } else { pixel }).collect()
}

/// Checks the middle of so many `layers` of an effect in each of the [`LINEAR_FORMATS`], to within so many 255ths.
#[track_caller]
fn expect_near(
    rig: &mut Rig,
    effect: Effect,
    images: &[Image<'_>],
    layers: f32,
    background: Vec3,
    within: [f32; 2],
) {
    let effect = with(effect, |it| {
        (it.color_space, it.emitters[0].bursts[0].count) = (ColorSpace::Srgb, layers.into())
    });
    let frame = with(Frame::new(), |frame| frame.copy_from(rig.only(&effect, images).world.view()));
    let mut middle = |format| shown(rig, &frame, front(), format, background)[16 * 32 + 16];
    let exact = middle(Rgba8Unorm);
    for (format, within) in LINEAR_FORMATS.into_iter().zip(within) {
        let found = middle(format);
        assert!(found.abs_diff_eq(exact, within), "{format:?} over {background} has {found}, not {exact}");
    }
}

#[test]
fn an_additive_flame_keeps_its_yellow_core() {
    let Some(mut rig) = Rig::new() else { return };
    // Over the dark background it is (255, 245, 66). Decoding each fragment would give (255, 130, 41).
    expect_near(
        &mut rig,
        square([1.0, 0.3, 0.06], 0.25, Blend::Additive),
        &[],
        12.0,
        BACKGROUNDS[0],
        [60.0, 18.0],
    );
    assert_eq!(rig.stats.draws, 2);
}

#[test]
fn any_depth_of_layers_adds_light_in_proportion_to_a_float_target() {
    let Some(mut rig) = Rig::new() else { return };
    let mut effect = square([1.0, 0.0, 0.0], 1.0, Blend::Additive);
    (effect.color_space, effect.emitters[0].bursts[0].count) = (ColorSpace::Srgb, 500.0.into());
    rig.background = Vec3::splat(40.0);
    rig.only(&effect, &[]).picture(&front()).expect_middle([540.0, 40.0, 40.0]);
}

#[test]
fn the_other_modes_come_near_over_a_middling_background() {
    let Some(mut rig) = Rig::new() else { return };
    let orange = [0.9, 0.6, 0.3];
    for (effect, layers, within) in [
        (square(BLACK, 0.3, Blend::Alpha), 3.0, 5.0),
        (square(WHITE, 0.1, Blend::Alpha), 1.0, 5.0),
        (square(orange, 0.4, Blend::Alpha), 2.0, 6.0),
        (square(orange, 0.5, Blend::Multiply), 2.0, 7.5),
        (square(orange, 0.5, Blend::Screen), 1.0, 8.0),
        (square([0.1; 3], 0.5, Blend::Subtract), 1.0, 6.0),
        (square(orange, 0.5, Blend::Replace), 1.0, 1.5),
        (shaded(square(orange, 0.3, Blend::Alpha), |it| it.additive = Some(0.5.into())), 1.0, 14.0),
    ] {
        expect_near(&mut rig, effect, &[], layers, BACKGROUNDS[1], [within; 2]);
    }
    let glow = textured(square(WHITE, 1.0, Blend::Premultiplied), Filter::Linear);
    expect_near(&mut rig, glow, &[image(1, &[[60, 30, 0, 0]])], 1.0, BACKGROUNDS[1], [14.0; 2]);
}

#[test]
fn a_layer_of_encoded_bytes_composites_to_the_exact_picture() {
    let Some(mut rig) = Rig::new() else { return };
    for (color, blend, z) in
        [([0.9, 0.3, 0.1], Blend::Additive, 0.0), ([0.2; 3], Blend::Alpha, 1.0), (RED, Blend::Additive, 2.0)]
    {
        rig.add(&with(square(color, 0.4, blend), |it| it.color_space = ColorSpace::Srgb), &[], Vec3::Z * z);
    }
    let viewpoint = with(front(), |viewpoint| viewpoint.target = Target::new(Rgba8Unorm));
    let layer = rig.picture(&viewpoint).pixels[16 * 32 + 16];
    rig.background = BACKGROUNDS[1];
    rig.picture(&viewpoint).expect_middle((layer.truncate() + BACKGROUNDS[1] * (1.0 - layer.w)).into());
}

/// An sRGB effect's fullest moment, and a view of most of it.
fn fullest(rig: &mut Rig, file: &Path) -> Option<(Frame, Viewpoint<'static>)> {
    let loaded = emberlane_formats::load(file, &Default::default())
        .ok()
        .filter(|it| it.effect.color_space == ColorSpace::Srgb)?;
    let images = Vec::from_iter(loaded.images.iter().map(|it| Image::new(it.width, it.height, &it.pixels)));
    let program = rig.load(&loaded.effect, &images);
    rig.world = World::new();
    rig.place(&program, Affine3A::IDENTITY);
    let (mut frame, mut most) = (Frame::new(), 0);
    for _ in 0..40 {
        let count = rig.step(0.05).world.view().items().map(|item| item.count()).sum();
        if count >= most.max(1) {
            most = count;
            frame.copy_from(rig.world.view());
        }
    }
    let axes = loaded.effect.axes;
    let forward = axes.up.cross(Vec3::X) - axes.up * if axes.flat { 0.0 } else { 0.3 };
    let sized = frame
        .view()
        .items()
        .flat_map(|item| item.particles().map(move |it| (it.position, item.drawn_size(&it))));
    let sized = Vec::from_iter(sized);
    let middle = sized.iter().map(|it| it.0).sum::<Vec3>() / sized.len() as f32;
    let mut reaches =
        Vec::from_iter(sized.iter().map(|(at, size)| at.distance(middle) + 0.5 * size.abs().max_element()));
    reaches.sort_by(f32::total_cmp);
    let reach = *reaches.get(reaches.len() * 9 / 10)?;
    let camera = Camera::orthographic(middle - forward * 4.0 * reach, forward, axes.up, 2.0 * reach, SIDE);
    let viewpoint = Viewpoint::from_camera(camera, [SIDE; 2], 0.0..100.0 * reach, front().target);
    Some((frame, if axes.flat { viewpoint.flattened() } else { viewpoint }))
}

/// Checks that the sRGB effects in a folder are no more than a tenth worse than the `documented` mean errors of a
/// channel. Those are for the pixels that an effect changes and then for its cores, by format and by background.
fn measure(folder: PathBuf, documented: [[[f32; 3]; 2]; 2]) {
    let Some(mut rig) = Rig::new() else { return };
    rig.side = SIDE;
    let mut errors: [[[Vec<f32>; 3]; 2]; 2] = Default::default();
    for file in effect_files(folder) {
        let Some((frame, viewpoint)) = fullest(&mut rig, &file) else { continue };
        let exact = BACKGROUNDS.map(|background| shown(&mut rig, &frame, viewpoint, Rgba8Unorm, background));
        for (index, background) in BACKGROUNDS.into_iter().enumerate() {
            let changed =
                (0..exact[0].len()).filter(|&at| !exact[index][at].abs_diff_eq(background * 255.0, 2.5));
            let cores = changed.clone().filter(|&at| exact[0][at].element_sum() > 1.5 * 255.0);
            let parts = [changed.collect(), Vec::from_iter(cores)];
            for (target, format) in LINEAR_FORMATS.into_iter().enumerate() {
                let found = shown(&mut rig, &frame, viewpoint, format, background);
                for (errors, pixels) in errors.iter_mut().zip(&parts).filter(|(_, pixels)| pixels.len() >= 10)
                {
                    let sum: f32 =
                        pixels.iter().map(|&at| (found[at] - exact[index][at]).abs().element_sum()).sum();
                    errors[target][index].push(sum / (3 * pixels.len()) as f32);
                }
            }
        }
    }
    let means = errors.each_ref().map(|part| {
        part.each_ref().map(|target| target.each_ref().map(|it| it.iter().sum::<f32>() / it.len() as f32))
    });
    for ((name, means), errors) in ["all pixels", "cores"].iter().zip(means).zip(&errors) {
        println!("{name} of {} effects in {LINEAR_FORMATS:?}: {means:.1?}", errors[0][0].len());
    }
    assert!(errors[0][0][0].len() >= 10);
    let [found, documented] = [&means, &documented].map(|it| it.as_flattened().as_flattened());
    assert!(
        found.iter().zip(documented).all(|(found, documented)| *found < 1.1 * documented + 0.5),
        "{means:.1?}"
    );
}

#[test]
fn the_sample_effects_keep_their_look() {
    measure(gallery(), [[[15.8, 7.4, 11.8], [5.5, 4.6, 1.9]], [[17.5, 18.4, 15.8], [7.3, 8.3, 2.0]]]);
}

#[test]
#[ignore = "needs the corpus: set EMBERLANE_CORPUS"]
fn the_corpus_keeps_its_look() {
    let corpus = std::env::var_os("EMBERLANE_CORPUS").expect("EMBERLANE_CORPUS should name the corpus");
    measure(corpus.into(), [[[12.8, 6.4, 9.2], [6.2, 4.0, 2.5]], [[13.7, 17.0, 13.7], [7.7, 6.4, 2.2]]]);
}
