//! Effects whose pictures can be worked out by hand.

use emberlane::Effect;
use emberlane::effect::*;
use emberlane::glam::{Vec3, Vec4};
use emberlane_wgpu::Image;

use super::with;

pub const RED: [f32; 3] = [1.0, 0.0, 0.0];
pub const GREEN: [f32; 3] = [0.0, 1.0, 0.0];
pub const BLUE: [f32; 3] = [0.0, 0.0, 1.0];
pub const WHITE: [f32; 3] = [1.0; 3];
pub const BLACK: [f32; 3] = [0.0; 3];

/// Red and green above blue and white.
pub const QUARTERS: Image<'_> = image(2, &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]]);

/// Red rises to the right, and green downward.
pub const GRADIENT: Image<'_> =
    image(2, &[[0, 0, 255, 255], [255, 0, 255, 255], [0, 255, 255, 255], [255; 4]]);

pub const fn image(width: u32, pixels: &[[u8; 4]]) -> Image<'_> {
    Image::new(width, pixels.len() as u32 / width, pixels.as_flattened())
}

/// One still sprite, 8 units a side.
pub fn square(color: [f32; 3], alpha: f32, blend: Blend) -> Effect {
    let pool = with(Pool::default(), |pool| {
        pool.life = Some(100.0.into());
        pool.look.size = 8.0.into();
        (pool.look.color, pool.look.alpha) = (Vec3::from(color).into(), alpha.into());
        pool.draw.material.blend = blend;
    });
    with(Effect::default(), |effect| {
        effect.looping = false;
        effect.emitters.push(with(Emitter::new(0), |emitter| emitter.bursts.push(Burst::new(0.0, 1))));
        effect.pools.push(pool);
    })
}

/// The same effect, showing its first image with no mipmaps.
pub fn textured(effect: Effect, filter: Filter) -> Effect {
    with(effect, |effect| {
        effect
            .textures
            .push(with(Texture::new("image"), |texture| (texture.filter, texture.mipmaps) = (filter, false)));
        effect.pools[0].draw.material.texture = Some(0);
    })
}

/// Adds a texture that is not filtered, and returns its index.
pub fn add_texture(effect: &mut Effect) -> usize {
    effect.textures.push(with(Texture::new("other"), |texture| {
        (texture.filter, texture.mipmaps) = (Filter::Nearest, false)
    }));
    effect.textures.len() - 1
}

pub fn shaded(effect: Effect, change: impl FnOnce(&mut Material)) -> Effect {
    with(effect, |effect| change(&mut effect.pools[0].draw.material))
}

/// A still ribbon, 4 units wide, with its head at X = −8 and its tail at 8.
pub fn band(color: [f32; 3]) -> Effect {
    with(square(color, 1.0, Blend::Alpha), |effect| {
        effect.emitters[0].bursts[0].count = 2.0.into();
        effect.emitters[0].shape =
            Shape::Points { points: vec![Vec3::X * 8.0, Vec3::X * -8.0], in_turn: true };
        effect.pools[0].look.size = 4.0.into();
        effect.pools[0].draw.geometry = Geometry::Ribbon(Ribbon::new(RibbonPath::Chain));
    })
}

/// Additive squares of 2 units a side and a colour of 1/16, at these points.
pub fn dots(points: Vec<Vec3>) -> Effect {
    with(square([1.0 / 16.0; 3], 1.0, Blend::Additive), |effect| {
        effect.emitters[0].bursts[0].count = (points.len() as f32).into();
        effect.emitters[0].shape = Shape::Points { points, in_turn: true };
        effect.pools[0].look.size = 2.0.into();
    })
}

/// Particles that fly, turn and differ in every way. It shows [`GRADIENT`].
pub fn spray() -> Effect {
    with(textured(square(WHITE, 0.7, Blend::Alpha), Filter::Linear), |effect| {
        effect.duration = 10.0;
        let (emitter, pool) = (&mut effect.emitters[0], &mut effect.pools[0]);
        (emitter.rate, emitter.speed) = (60.0.into(), Interval::new(2.0, 5.0).into());
        (emitter.shape, emitter.direction) =
            (Shape::Sphere { radius: Interval::new(0.5, 1.0).into() }, Direction::Outward);
        (pool.life, pool.gravity) = (Some(Interval::new(0.3, 1.0).into()), (Vec3::NEG_Y * 4.0).into());
        (pool.look.size, pool.look.angle) =
            (Interval::new(-0.6, 1.0).into(), Interval::new(-20.0, 20.0).into());
        pool.look.color = tints(Vec4::new(1.0, 0.5, 0.2, 1.0), Vec4::new(0.4, 1.0, 1.0, 0.5));
    })
}

/// Each particle's own mix of two colours.
pub fn tints(one: Vec4, other: Vec4) -> Expr<Vec4> {
    Expr::<Vec4>::from(one).mix(other, Expr::rand())
}

/// A draw of its own.
pub fn between(min: f32, max: f32) -> Expr {
    Interval::new(min, max).into()
}

/// Turns sprites along their velocity, and multiplies their width by `base` + `per_speed` × speed.
pub fn stretch(look: &mut Look, base: f32, per_speed: f32) {
    let (size, velocity) = (look.size.clone(), Expr::apparent_velocity);
    let speed = (velocity() * Vec3::new(1.0, 1.0, 0.0)).length();
    (look.size, look.angle) =
        (size * Expr::vec(speed * per_speed + base, 1.0, 1.0), velocity().y().atan2(velocity().x()));
}

/// Gives models a size and a rotation that differ by axis, by particle and with age. Some are mirrored.
pub fn skew(look: &mut Look, largest: f32) {
    look.size =
        Expr::vec(between(-1.0, 1.0), between(-1.0, 1.0), between(-1.0, 0.5) - Expr::t() * 0.3) * largest;
    look.rotation = Expr::vec(between(-9.0, 9.0), Expr::age() * 3.0, between(-3.0, 3.0));
}

pub fn sprite(effect: &mut Effect) -> &mut Sprite {
    let Geometry::Sprite(sprite) = &mut effect.pools[0].draw.geometry else { panic!("it has no sprites") };
    sprite
}

/// A cube of side 1 in place of the effect's sprites. Its faces are +Z, −Z, +X, −X, +Y and −Y.
pub fn cubes(effect: Effect) -> Effect {
    let mut mesh = Mesh::default();
    for normal in [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y] {
        let (first, up) = (mesh.positions.len() as u32, if normal.y == 0.0 { Vec3::Y } else { Vec3::Z });
        for (u, v) in [(0.0, 1.0), (1.0, 1.0), (1.0, 0.0), (0.0, 0.0)] {
            mesh.positions.push(normal * 0.5 + up.cross(normal) * (u - 0.5) + up * (0.5 - v));
            mesh.normals.push(normal);
            mesh.uvs.push((u, v).into());
        }
        mesh.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
    }
    with(effect, |effect| {
        effect.meshes.push(mesh);
        effect.pools[0].draw.geometry = Geometry::Model(Model::new(0));
    })
}
