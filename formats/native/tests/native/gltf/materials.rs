//! Parts, with their colours and textures.

use emberlane::effect::{Filter, Wrap};
use emberlane::glam::{Vec2, Vec4};
use serde_json::json;

use super::fixture::*;

const PIXEL: [u8; 4] = [10, 20, 30, 40];

#[test]
fn an_image_may_lie_beside_the_file_or_inside_it() {
    let beside = Gltf::textured(json!({ "uri": "art/my%20dot.png" }));
    let in_uri = Gltf::textured(json!({ "uri": data_uri(&png(PIXEL)) }));
    for (file, name) in [
        (beside, "../m/art/my dot.png"),
        (in_uri, "../m/a.glb#image0"),
        (Gltf::embedded(PIXEL), "../m/a.glb#image0"),
    ] {
        let lines = format!("textures = ['own.png']\n{}", drawing("../m/a.glb"));
        let files =
            [("m/a.glb", &*file.glb()), ("m/art/my dot.png", &png(PIXEL)), ("fx/own.png", &png([0; 4]))];
        let imported = clean(&lines, &files);
        let (texture, part) = (&imported.effect.textures[1], imported.effect.meshes[0].parts[0]);
        assert_eq!(
            (&*texture.name, texture.wrap, &imported.images[1].pixels[..]),
            (name, [Wrap::Repeat; 2], &PIXEL[..])
        );
        assert_eq!((part.triangles, part.texture, part.color), (2, Some(1), Vec4::new(1.0, 0.5, 0.0, 1.0)));
    }
}

#[test]
fn primitives_are_parts_and_neighbours_that_look_alike_share_one() {
    let mut file = Gltf::embedded(PIXEL)
        .with("/samplers", json!([{ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728, "minFilter": 9729 }]));
    file = file.with("/textures/0/sampler", json!(0));
    file.push(
        "materials",
        json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 1, 0.5] } }),
    );
    let primitive = |material| json!({ "attributes": { "POSITION": 0, "TEXCOORD_0": 2 }, "indices": 3, "material": material });
    let file = file.with("/meshes/0/primitives", Vec::from([0, 1, 1, 0].map(primitive)).into());
    let effect = clean(&drawing("a.glb"), &[("fx/a.glb", &file.glb())]).effect;
    let parts = Vec::from_iter(
        effect.meshes[0].parts.iter().map(|part| (part.triangles, part.texture, part.color.w)),
    );
    assert_eq!(parts, [(2, Some(0), 1.0), (4, None, 0.5), (2, Some(0), 1.0)]);
    let [texture] = &effect.textures[..] else { panic!("{:?}", effect.textures) };
    assert_eq!(
        (texture.wrap, texture.filter, texture.mipmaps),
        ([Wrap::Clamp, Wrap::Mirror], Filter::Nearest, false)
    );
}

#[test]
fn a_colour_is_encoded_for_an_srgb_effect() {
    let lines = format!("color_space = 'srgb'\n{}", drawing("a.glb"));
    let color = clean(&lines, &[("fx/a.glb", &Gltf::embedded(PIXEL).glb())]).effect.meshes[0].parts[0].color;
    assert_eq!((color * 255.0).round(), Vec4::new(255.0, 188.0, 0.0, 255.0));
}

#[test]
fn a_texture_picks_its_coordinates_and_may_move_them() {
    let mut file = Gltf::embedded(PIXEL);
    let second = file.floats(&[[1.0, 0.0]; 4]);
    let info = "/materials/0/pbrMetallicRoughness/baseColorTexture";
    let file = file
        .with(&format!("{PRIMITIVE}/attributes/TEXCOORD_1"), second.into())
        .with(&format!("{info}/texCoord"), json!(1));
    assert_eq!(file.mesh().uvs, [Vec2::X; 4]);
    let moved = json!({ "KHR_texture_transform": { "offset": [0, 5], "rotation": std::f32::consts::FRAC_PI_2, "scale": [2, 1] } });
    assert!(
        file.with(&format!("{info}/extensions"), moved).mesh().uvs[0].distance(Vec2::new(0.0, 3.0)) < 1e-6
    );
}

#[test]
fn a_missing_image_leaves_the_mesh_and_is_not_sought_if_the_mesh_is_only_emitted_from() {
    let file = Gltf::textured(json!({ "uri": "../../secret.png" })).glb();
    let (imported, warnings) = import(&drawing("a.glb"), &[("fx/a.glb", &file)]);
    let expected = "missing-asset a.ember:2:11: drawing without the texture `../../secret.png`: it is outside the asset root";
    assert_eq!(warnings, [expected]);
    assert!(imported.images[0].is_stand_in && imported.effect.meshes[0].positions.len() == 4);
    let emitting = "meshes = ['a.glb']\nemitters = [{ shape.mesh = 'a.glb' }]\npools = [{}]";
    assert_eq!(clean(emitting, &[("fx/a.glb", &file)]).effect.textures, []);
}

#[test]
fn a_pools_texture_needs_coordinates() {
    let lines = "textures = ['dot.png']\nmeshes = ['a.glb']\nemitters = [{}]\npools = [{ draw = { geometry = 'model', material.texture = 0 } }]";
    let warnings = |file: Gltf| import(lines, &[("fx/a.glb", &file.glb()), ("fx/dot.png", &png(PIXEL))]).1;
    assert_eq!(warnings(Gltf::square()), [""; 0]);
    let bare = Gltf::square().with(&format!("{PRIMITIVE}/attributes/TEXCOORD_0"), json!(null));
    assert_eq!(
        warnings(bare),
        ["no-effect a.ember:3:11: the mesh `a.glb` has no texture coordinates for its pool's texture"]
    );
}
