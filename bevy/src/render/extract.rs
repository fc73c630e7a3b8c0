//! Copies effects, particles and the light out of the main world.

use std::f32::consts::PI;
use std::sync::Arc;

use bevy::camera::visibility::RenderLayers;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::Extract;
use bevy::render::sync_world::RenderEntity;
use emberlane::draw::{Item, ViewOptions};
use emberlane_wgpu::{Image, Light};

use super::{Drawing, Seen, View};
use crate::step::Stepping;
use crate::world::to_vec3;
use crate::{EffectAsset, ParticleWorld};

/// The pixels by which the renderer widens thin geometry.
const MARGIN: f32 = 2.0;

/// Gives the renderer the effects that are loaded, and those that instances still play, and frees the rest.
pub(super) fn effects(
    mut drawing: ResMut<Drawing>,
    assets: Extract<Res<Assets<EffectAsset>>>,
    particles: Extract<Res<ParticleWorld>>,
) {
    let Drawing { renderer, uploaded, .. } = &mut *drawing;
    let loaded: HashMap<_, _> = assets.iter().map(|(_, asset)| (asset.program.id(), asset)).collect();
    uploaded.retain(|id, (EffectAsset { program, .. }, _)| {
        let is_used = loaded.contains_key(id) || particles.instances().any(|(_, playing)| playing == program);
        if !is_used {
            renderer.remove_program(program);
        }
        is_used
    });
    for (id, asset) in loaded {
        if uploaded.get(&id).is_some_and(|(known, _)| Arc::ptr_eq(&known.images, &asset.images)) {
            continue;
        }
        let images =
            Vec::from_iter(asset.images.iter().map(|it| Image::new(it.width, it.height, &it.pixels)));
        let added = renderer.add_program(&asset.program, &images);
        let added = added.inspect_err(|error| error!("{}: {error}", asset.program.key()));
        uploaded.insert(id, (asset.clone(), added.is_ok()));
    }
}

type Cameras<'w, 's> = Query<
    'w,
    's,
    (RenderEntity, &'static Camera, &'static GlobalTransform, Option<&'static RenderLayers>, Has<Camera2d>),
    Or<(With<Camera2d>, With<Camera3d>)>,
>;

/// A camera, for the time of one extraction.
struct Eye<'a> {
    entity: Entity,
    options: ViewOptions<'static>,
    layers: &'a RenderLayers,
    is_2d: bool,
    view: View,
}

pub(super) fn items(
    mut drawing: ResMut<Drawing>,
    particles: Extract<Res<ParticleWorld>>,
    cameras: Extract<Cameras>,
    entities: Extract<Query<(&InheritedVisibility, Option<&RenderLayers>)>>,
    time: Extract<(Res<Stepping>, Res<Time<Fixed>>)>,
) {
    let Drawing { uploaded, frame, lead, views, .. } = &mut *drawing;
    let (stepping, fixed) = &*time;
    *lead = if stepping.is_fixed { fixed.overstep().as_secs_f32() } else { 0.0 };

    let active = cameras.iter().filter(|(_, camera, ..)| camera.is_active);
    let mut eyes = Vec::from_iter(active.filter_map(|(entity, camera, transform, layers, is_2d)| {
        let options = view_options(camera, transform)?;
        let view = View::cleared(views.remove(&entity), options.camera);
        Some(Eye { entity, options, layers: layers.unwrap_or_default(), is_2d, view })
    }));

    let look_up = |item: &Item<'_>| {
        uploaded.get(&item.program().id()).filter(|(_, is_drawable)| *is_drawable)?;
        let instance = particles.roles.instances.get(&item.instance())?;
        // The entity is asked, since it can be hidden while no steps are taken. One that is gone stays as it was.
        let (is_visible, layers) = match entities.get(instance.entity) {
            Ok((visibility, layers)) => (visibility.get(), layers.unwrap_or_default()),
            Err(_) => (instance.is_visible, &instance.layers),
        };
        is_visible.then_some((Vec3::from(instance.transform.translation), layers))
    };
    let mut last = None;
    frame.copy_drawn(particles.view(), *lead != 0.0, |item| {
        // The items of an instance follow each other.
        last.take_if(|(instance, _)| *instance != item.instance());
        let (_, found) = *last.get_or_insert_with(|| (item.instance(), look_up(item)));
        found.is_some_and(|(position, layers)| show(&mut eyes, item, position, layers))
    });
    views.clear();
    views.extend(eyes.into_iter().map(|eye| (eye.entity, eye.view)));
}

/// Adds an item to every view, unless none sees it.
fn show(eyes: &mut [Eye<'_>], item: &Item<'_>, position: Vec3, layers: &RenderLayers) -> bool {
    // A 2D camera over a 3D scene is to show neither the scene's effects nor its own twice.
    let is_flat = item.program().effect().axes.flat;
    let has_own_kind = eyes.iter().any(|eye| eye.is_2d == is_flat && eye.layers.intersects(layers));
    let materials = || item.passes().iter().map(|pass| &pass.material);
    let (refracts, is_soft) =
        (materials().any(|it| it.refraction.is_some()), materials().any(|it| it.soft_depth > 0.0));
    let mut is_seen = false;
    for Eye { options, layers: own_layers, is_2d, view, .. } in &mut *eyes {
        let sees =
            (*is_2d == is_flat || !has_own_kind) && own_layers.intersects(layers) && options.may_see(item);
        view.seen.push(sees.then(|| Seen { position, key: item.sort_key(&options.camera), refracts }));
        view.has_soft |= sees && is_soft && !*is_2d;
        is_seen |= sees;
    }
    if !is_seen {
        eyes.iter_mut().for_each(|eye| _ = eye.view.seen.pop());
    }
    is_seen
}

fn view_options(camera: &Camera, transform: &GlobalTransform) -> Option<ViewOptions<'static>> {
    let rows = camera.physical_viewport_size().filter(|size| size.min_element() > 0)?.y;
    let (projection, axes) = (camera.clip_from_view(), transform.affine().matrix3);
    let is_orthographic = projection.w_axis.w == 1.0;
    // A 2D camera can zoom by its transform's scale.
    let scale = axes.y_axis.length() / if is_orthographic { 1.0 } else { axes.z_axis.length() };
    let [position, forward, up] =
        [transform.translation(), (-axes.z_axis).into(), axes.y_axis.into()].map(to_vec3);
    let height = 2.0 * scale / projection.y_axis.y.abs();
    let mut eye = emberlane::draw::Camera::orthographic(position, forward, up, height, rows);
    eye.orthographic = is_orthographic;
    let mut options = ViewOptions::new(eye, Some(view_projection(projection, transform)));
    options.margin = MARGIN;
    Some(options)
}

pub(super) fn view_projection(projection: Mat4, camera: &GlobalTransform) -> emberlane::glam::Mat4 {
    emberlane::glam::Mat4::from_cols_array(
        &(projection * Mat4::from(camera.affine().inverse())).to_cols_array(),
    )
}

impl View {
    /// A view of nothing, with the buffers of the last frame's.
    fn cleared(last: Option<Self>, camera: emberlane::draw::Camera) -> Self {
        let (mut seen, mut sections, list) =
            last.map(|it| (it.seen, it.sections, it.list)).unwrap_or_default();
        seen.clear();
        sections.clear();
        let (refraction, has_soft, scene_depth, scene_color) = default();
        Self { camera, seen, sections, refraction, has_soft, scene_depth, scene_color, list }
    }
}

/// Takes the brightest directional light, as a matt white surface gives it back.
pub(super) fn light(
    mut drawing: ResMut<Drawing>,
    suns: Extract<Query<(&DirectionalLight, &GlobalTransform, &InheritedVisibility)>>,
    ambient: Extract<Option<Res<GlobalAmbientLight>>>,
) {
    let scaled = |color: Color, factor: f32| to_vec3(color.to_linear().to_vec3() * factor);
    let shining = suns.iter().filter(|(.., visibility)| visibility.get());
    let brightest = shining.max_by(|(a, ..), (b, ..)| a.illuminance.total_cmp(&b.illuminance));
    drawing.light = brightest.map(|(sun, transform, _)| {
        let ambient = ambient.as_ref().map(|it| scaled(it.color, it.brightness)).unwrap_or_default();
        Light::new(to_vec3(transform.back().into()), scaled(sun.color, sun.illuminance / PI), ambient)
    });
}
