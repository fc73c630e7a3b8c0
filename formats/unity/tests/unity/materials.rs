//! Shaders, blending, tints and colour spaces.

use emberlane::effect::{Blend, ColorSpace};
use emberlane_common::testing::{assert_near, png};
use emberlane_common::{Code, Imported};
use emberlane_unity::LOST;

use crate::support::*;

const URP: &str = "{fileID: 4800000, guid: 0406db5a14f94604a8c57ccfbc9f3b46, type: 3}";
const PARTICLE: [f32; 4] = [0.2, 0.4, 0.5, 0.5];
const COLORS: [(&str, &str); 3] = [
    ("_TintColor", "{r: 1, g: 0.5, b: 0.25, a: 0.75}"),
    ("_Color", "{r: 0.5, g: 1, b: 1, a: 1}"),
    ("_BaseColor", "{r: 1, g: 0.5, b: 1, a: 0.5}"),
];

/// A gamma project with the textures 2 and 3, and the shader 4 if it has a `source`.
fn project(source: Option<&str>) -> Files {
    let image = || png(2, 2, |_, _| [255; 4]);
    let files = Files::default().in_color_space(0).with(2, "two.png", image()).with(3, "three.png", image());
    source.into_iter().fold(files, |files, source| files.with(4, "Fire.shader", source))
}

fn loaded(shader: impl ToString, properties: &[(&str, &str)]) -> Imported {
    project(None).load_material(&material(shader, properties)).value.unwrap()
}

#[track_caller]
fn assert_color(imported: &Imported, expected: [f32; 4]) {
    assert_near(particle(imported).color.to_array(), expected, 0.01);
}

fn texture_name(imported: &Imported) -> &str {
    &imported.effect.textures[shading(imported).texture.unwrap()].name
}

#[test]
fn each_built_in_shader_has_its_colour_and_its_blend() {
    let (tinted, colored) = ([0.4, 0.4, 0.25, 0.75], [0.1, 0.4, 0.5, 0.5]);
    for (ids, color, blend) in [
        (&[200, 201][..], tinted, Blend::Additive),
        (&[203, 209], tinted, Blend::Alpha),
        (&[202], PARTICLE, Blend::Screen),
        (&[205, 206, 10723], PARTICLE, Blend::Multiply),
        (&[207, 208, 10721, 10722], PARTICLE, Blend::Alpha),
        (&[10720], PARTICLE, Blend::Additive),
        (&[10753], colored, Blend::Alpha),
    ] {
        for id in ids {
            // The factors are left from another shader.
            let stale = [&COLORS[..], &[("_SrcBlend", "1"), ("_DstBlend", "0"), ("_Mode", "0")]].concat();
            let imported = project(None).load_material(&material(id, &stale)).clean();
            assert_color(&imported, color);
            let found = shading(&imported);
            assert_eq!(
                (found.blend, found.lit, found.texture),
                (blend, [208, 10722].contains(id), None),
                "{id}"
            );
        }
    }
    assert_color(&loaded(200, &[]), PARTICLE);
}

#[test]
fn the_standard_particle_shaders_go_by_their_mode() {
    use Blend::*;
    for (mode, blend) in
        [Opaque, Opaque, Alpha, Premultiplied, Additive, Subtract, Multiply].into_iter().enumerate()
    {
        let imported = loaded(211, &[("_Mode", &mode.to_string()), ("_Cutoff", "0.25"), COLORS[1]]);
        let found = shading(&imported);
        assert_eq!(
            (found.blend, found.alpha_cutoff, found.writes_depth),
            (blend, if mode == 1 { 0.25 } else { 0.0 }, mode < 2)
        );
        assert_color(&imported, [0.1, 0.4, 0.5, if mode == 0 { 1.0 } else { 0.5 }]);
    }
    assert_eq!([210, 211].map(|id| shading(&loaded(id, &[])).lit), [true, false]);
}

#[test]
fn other_built_in_shaders_ignore_the_particles_colour() {
    let outcome =
        project(None).load_material(&material(46, &[COLORS[1], ("_SrcBlend", "5"), ("_DstBlend", "10")]));
    assert!(outcome.diagnostics[0].message.contains("`Standard`"));
    let imported = outcome.value.unwrap();
    assert_color(&imported, [0.5, 1.0, 1.0, 1.0]);
    assert_eq!([shading(&imported).blend, shading(&loaded(7, &[])).blend], [Blend::Alpha, Blend::Opaque]);
}

#[test]
fn urp_goes_by_its_factors_and_then_by_its_options() {
    let blend = |properties: &[_]| shading(&loaded(URP, properties)).blend;
    for (source, target, operation, expected) in [
        ("5", "10", "0", Blend::Alpha),
        ("5", "1", "0", Blend::Additive),
        ("1", "1", "0", Blend::Additive),
        ("1", "10", "0", Blend::Premultiplied),
        ("1", "0", "0", Blend::Opaque),
        ("2", "0", "0", Blend::Multiply),
        ("5", "1", "2", Blend::Subtract),
    ] {
        let factors = [
            ("_SrcBlend", source),
            ("_DstBlend", target),
            ("_BlendOp", operation),
            ("_Surface", "1"),
            ("_Blend", "3"),
        ];
        assert_eq!(blend(&factors), expected);
    }
    assert_eq!(
        [blend(&[("_Surface", "1"), ("_Blend", "2")]), blend(&[("_Blend", "2")])],
        [Blend::Additive, Blend::Opaque]
    );

    let (main, base) = (reference(2800000, 2), reference(2800000, 3));
    let others = [("_MainTex", &*main), ("_BaseMap", &base), ("_AlphaClip", "1"), ("_Cutoff", "0.125")];
    let imported = loaded(URP, &[&COLORS[..], &others].concat());
    assert_color(&imported, [0.2, 0.2, 0.5, 0.25]);
    assert_eq!((texture_name(&imported), shading(&imported).alpha_cutoff), ("Assets/three.png", 0.125));
}

#[test]
fn extras_are_carried_over_or_named_in_one_warning() {
    let glow = [("_Mode", "2"), ("_EmissionColor", "{r: 0.5, g: 0, b: 0, a: 1}")];
    assert_color(&loaded(211, &glow), PARTICLE);
    for keywords in ["m_ShaderKeywords: _FADING_ON _EMISSION", "m_ValidKeywords:\n  - _EMISSION"] {
        let text = edit(&material(211, &glow), "m_ShaderKeywords: ", keywords);
        assert_color(&project(None).load_material(&text).clean(), [0.7, 0.4, 0.5, 0.5]);
    }
    let soft = [("_Mode", "2"), ("_SoftParticlesEnabled", "1"), ("_SoftParticlesFarFadeDistance", "2")];
    let imported = loaded(211, &soft);
    assert_eq!(shading(&imported).soft_depth, 0.002);

    let outcome =
        project(None).load_material(&material(211, &[("_ColorMode", "3"), ("_DistortionEnabled", "1")]));
    let [warning] = &outcome.diagnostics[..] else { panic!("{:?}", outcome.diagnostics) };
    assert!(
        warning.code == LOST && ["colour mode", "distortion"].iter().all(|it| warning.message.contains(it))
    );
}

#[test]
fn a_colour_mode_adds_or_subtracts_the_particles_colour() {
    let tint = ("_Color", "{r: 0.5, g: 0.5, b: 0.5, a: 0.5}");
    for (mode, color) in [("1", [0.7, 0.9, 1.0, 0.25]), ("2", [0.3, 0.1, 0.0, 0.25])] {
        let text = material(
            211,
            &[("_Mode", "2"), ("_ColorMode", mode), ("_MainTex", &reference(2800000, 2)), tint],
        );
        assert_color(&project(None).load_material(&text).clean(), color);
        let grey = Files::default().with(2, "a.png", png(1, 1, |_, _| [128; 4]));
        assert_eq!(grey.load_material(&text).found()[0].0, LOST);
    }
}

#[test]
fn a_textures_tiling_picks_a_part_of_it_but_not_of_a_stand_in() {
    let text = material(203, &[("_MainTex", &reference(2800000, 2))]);
    let text =
        edit(&text, "m_Scale: {x: 1, y: 1}", "m_Scale: {x: 0.5, y: 0.25}\n        m_Offset: {x: 0.5, y: 0}");
    let cells = |files: Files| files.load_material(&text).value.unwrap().effect.pools.remove(0).draw.cells;
    let cell = cells(project(None))[0];
    assert_eq!((cell.origin.to_array(), cell.size.to_array()), ([0.5, 0.75], [0.5, 0.25]));
    assert_eq!(cells(Files::default()), []);
}

#[test]
fn a_custom_shader_is_guessed_at_with_one_warning() {
    let (shader, two, three) = (reference(4800000, 4), reference(2800000, 2), reference(2800000, 3));
    let guess = |source, name: &str, properties: &[_]| {
        let text = edit(&material(&shader, properties), "Glow", name);
        project(source).load_material(&text).with_warnings(&[(LOST, &shader)])
    };
    let blend = |source, name, properties: &[_]| shading(&guess(source, name, properties)).blend;
    let multiplies = [("_SrcBlend", "2"), ("_DstBlend", "0")];
    let source = "Properties { _Mask (\"Mask\", 2D) = \"\" {} }\n// Blend One Zero\nBlend [_A] [_B]\n\tBlend SrcAlpha One, One One";
    assert_eq!(blend(Some(source), "Glow", &multiplies), Blend::Additive);
    assert_eq!(blend(None, "Add", &multiplies), Blend::Multiply);
    assert_eq!(blend(None, "Glow", &[("_BlendSrc", "5"), ("_BlendDst", "1")]), Blend::Additive);
    assert_eq!(blend(None, "Fire_Add", &[("_SrcBlend", "1"), ("_DstBlend", "0")]), Blend::Additive);
    assert_eq!(blend(None, "Glow", &[]), Blend::Alpha);

    let slots = [("_Mask", &*two), ("_MainTex", &three)];
    assert_eq!(texture_name(&guess(None, "Glow", &slots)), "Assets/three.png");
    assert_eq!(texture_name(&guess(Some(source), "Glow", &slots)), "Assets/two.png");
    assert_eq!(
        texture_name(&guess(None, "Glow", &[("_BumpMap", &two), ("_Shape", &three)])),
        "Assets/three.png"
    );
    assert_color(&guess(None, "Glow", &COLORS), [0.2, 0.2, 0.5, 0.25]);
    assert_color(&guess(None, "Glow", &[("_Color", "{r: 0.5, g: 1, b: 1, a: 0}")]), [0.1, 0.4, 0.5, 0.5]);
    assert_color(&guess(None, "Add", &[("_Color", "{r: 0, g: 0, b: 0, a: 1}")]), PARTICLE);
    let legacy = r#"[Header("Look")] _TintColor ("Tint", Color) = (.5, .5, .5, .5)"#;
    assert_color(&guess(Some(legacy), "Glow", &COLORS), [0.4, 0.4, 0.25, 0.75]);
}

#[test]
fn an_image_that_is_not_premultiplied_is_not_drawn_as_if_it_were() {
    for (corner, blend) in [([0; 4], Blend::Premultiplied), ([255, 255, 255, 1], Blend::Alpha)] {
        let files = Files::default().with(2, "a.png", png(2, 2, |_, _| corner));
        let text = material(211, &[("_Mode", "3"), ("_MainTex", &reference(2800000, 2))]);
        assert_eq!(shading(&files.load_material(&text).clean()).blend, blend);
    }
}

#[test]
fn old_forms_of_properties_are_read_and_the_material_need_not_come_first() {
    let new = material(200, &[COLORS[1], COLORS[0]]);
    let (start, _) = new.split_once("m_Colors:").unwrap();
    let start = start.replace("--- !u!21", &(document(114, -5, "MonoBehaviour", "version: 1") + "--- !u!21"));
    for opening in ["    - first:", "      data:\n        first:"] {
        let indent = if opening.contains("data") { "        " } else { "      " };
        let entry = |(name, value)| format!("{opening}\n{indent}  name: {name}\n{indent}second: {value}\n");
        let old = format!("{start}m_Colors:\n{}{}", entry(COLORS[1]), entry(COLORS[0]));
        assert_color(&project(None).load_material(&old).clean(), [0.4, 0.4, 0.25, 0.75]);
    }
}

#[test]
fn a_variant_takes_what_it_lacks_from_its_parent_even_if_that_is_itself() {
    let variant =
        |text: String| edit(&text, "m_Name:", &format!("m_Parent: {}\n  m_Name:", reference(2100000, 7)));
    let files = project(None).with(7, "parent.mat", variant(material(211, &[("_Mode", "2"), COLORS[1]])));
    let imported = files.load_material(&variant(material(211, &[("_Mode", "4")]))).clean();
    assert_eq!(shading(&imported).blend, Blend::Additive);
    assert_color(&imported, [0.1, 0.4, 0.5, 0.5]);
}

#[test]
fn stock_and_missing_materials_draw_a_soft_dot() {
    let with = |material: &str| load(edit(&sparks(), "- {fileID: 0}", &format!("- {material}")));
    let built_in = |id| with(&format!("{{fileID: {id}, guid: {BUILT_IN}, type: 0}}")).clean();
    let urp = with("{fileID: 2100000, guid: e823cd5b5d27c0f4b8256e7c12ee3e6d, type: 2}").clean();
    assert_eq!(
        (urp.effect.color_space, built_in(10301).effect.color_space),
        (ColorSpace::Linear, ColorSpace::Srgb)
    );
    let missing =
        with(&reference(2100000, 9)).with_warnings(&[(Code::MISSING_ASSET, &reference(2100000, 9))]);
    for imported in [built_in(10301), built_in(10308), urp, missing] {
        let alpha = |x: usize| f32::from(imported.images[0].pixels[4 * (32 * 64 + x) + 3]) / 255.0;
        // At 0.3 of the way to the edge, and beyond 0.6.
        assert_near([alpha(41), alpha(52)], [0.5f32.powf(1.5), 0.0], 0.01);
        assert_eq!(shading(&imported).blend, Blend::Alpha);
    }
    assert!(built_in(10754).images.is_empty());
}

#[test]
fn a_linear_project_decodes_material_colours_but_not_hdr_ones() {
    let load = |files: Files, shader: &str, color| {
        files
            .load_material(&material(shader, &[("_Mode", "2"), ("_Color", color), ("_BaseColor", color)]))
            .clean()
    };
    let grey = "{r: 0.5, g: 1, b: 1, a: 0.5}";
    let linear = load(Files::default().in_color_space(1), "211", grey);
    assert_color(&linear, [0.2 * 0.214, 0.4, 0.5, 0.25]);
    assert_color(
        &load(Files::default().in_color_space(1), "211", "{r: 4, g: 0.5, b: 1, a: 1}"),
        [0.8, 0.2, 0.5, 0.5],
    );
    let spaces = [
        linear,
        load(Files::default(), URP, grey),
        load(project(None), URP, grey),
        load(Files::default(), "211", grey),
    ];
    use ColorSpace::*;
    assert_eq!(spaces.map(|it| it.effect.color_space), [Linear, Linear, Srgb, Srgb]);
}
