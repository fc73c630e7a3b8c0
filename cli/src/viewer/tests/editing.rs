//! The editor, with a pointer and keys that are made up.

use std::{fs, sync::Arc};

use egui::{
    Context, DroppedFile, Event, Key, Modifiers, PointerButton, Pos2, RawInput, Rect, Vec2, pos2, vec2,
};
use emberlane::effect::Solid;
use emberlane_formats::load_unsaved;
use glam::Vec3;

use super::{DT, Fixture};
use crate::viewer::{editor::Editor, prop::Prop, ui::Controls};

const FILE: &str = "effect.ember";

/// A spray from a ball, with `head` among the effect's keys, `emitter` among its emitter's and `pool` among its pool's.
fn spray(head: &str, emitter: &str, pool: &str) -> String {
    format!(
        "version = 2\n{head}\n\n[[emitters]]\nname = \"jet\"\nrate = 60\nshape.sphere.radius = [0, 1]\n{emitter}\n\n\
         [[pools]]\nname = \"drops\"\n{pool}\n"
    )
}

struct Desk {
    fixture: Fixture,
    editor: Editor,
    controls: Controls,
    context: Context,
    /// The name and the place of each widget in the last frame.
    widgets: Vec<(String, Rect)>,
    /// What the next frame has dropped on it.
    dropped: Vec<DroppedFile>,
}

impl Desk {
    /// An editor that is paused at one second.
    fn with(text: &str, flags: &[&str]) -> Self {
        let mut fixture = Fixture::with_file(FILE, text, &[&["--time=1"], flags].concat());
        let (context, file) = (Context::default(), fixture.path(FILE));
        context.enable_accesskit();
        fixture.session.scene = None;
        let editor = Editor::open(&file, None, &mut fixture.session).unwrap();
        let controls = Controls::new(&context, Default::default(), String::new());
        let mut desk = Self { fixture, editor, controls, context, widgets: Vec::new(), dropped: Vec::new() };
        desk.send([]);
        desk
    }

    fn frame(&mut self, events: Vec<Event>) {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(1360.0, 820.0)));
        let dropped_files = std::mem::take(&mut self.dropped);
        let input = RawInput { events, screen_rect, dropped_files, ..Default::default() };
        let output = self.context.run_ui(input, |ui| {
            self.editor.show(ui, &mut self.controls, &mut self.fixture.session);
        });
        let nodes = output.platform_output.accesskit_update.unwrap().nodes;
        self.widgets = Vec::from_iter(nodes.iter().filter_map(|(_, node)| {
            let (name, at) = (node.label()?, node.bounds()?);
            let [min, max] = [(at.x0, at.y0), (at.x1, at.y1)].map(|(x, y)| pos2(x as f32, y as f32));
            Some((name.into(), Rect { min, max }))
        }));
        self.fixture.session.load(&mut |_| Ok(()));
        self.fixture.session.advance(0.0, || false);
    }

    /// Gives each event a frame, and then lets all come to rest.
    fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.frame(vec![event]));
        for _ in 0..3 {
            self.frame(Vec::new());
            self.fixture.settle();
        }
    }

    #[track_caller]
    fn at(&self, name: &str) -> Pos2 {
        let found = self.widgets.iter().rfind(|(other, _)| other == name);
        found.unwrap_or_else(|| panic!("no {name} among {:?}", self.widgets)).1.center()
    }

    fn click(&mut self, name: &str) {
        let at = self.at(name);
        self.send([Event::PointerMoved(at), button(at, true), button(at, false)]);
    }

    fn drag(&mut self, from: Pos2, by: Vec2) {
        let moves = (1..=4).map(|step| Event::PointerMoved(from + by * step as f32 / 4.0));
        let press = [Event::PointerMoved(from), Event::PointerMoved(from), button(from, true)];
        self.send(press.into_iter().chain(moves).chain([button(from + by, false)]));
    }

    /// Drags a gizmo or a handle, which must come to rest under the pointer.
    #[track_caller]
    fn drag_to_rest(&mut self, name: &str, by: Vec2) {
        let from = self.at(name);
        self.drag(from, by);
        assert!(self.at(name).distance(from + by) < 4.0, "{name} moved by {:?}", self.at(name) - from);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.send([true, false].map(event));
    }

    fn saved(&mut self) -> String {
        self.press(Modifiers::COMMAND, Key::S);
        fs::read_to_string(self.fixture.path(FILE)).unwrap()
    }
}

fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

#[test]
fn gizmos_follow_the_pointer_in_any_axes_and_a_drag_is_one_step() {
    let turned = "nodes = [{ name = \"arm\", position = [1, 0, 0], rotation = [0.2, 0.5, 0.1, 0.8] }]";
    for (head, emitter, flags) in [
        ("", "", &[][..]),
        ("axes = \"z_up\"", "", &[]),
        ("axes = \"screen\"", "", &[]),
        ("axes.handedness = \"left\"", "", &[]),
        ("", "", &["--orthographic"]),
        ("authored = { axes = \"z_up\", scale = 100 }\naxes.handedness = \"left\"", "", &[]),
        (turned, "node = \"arm\"\nposition = \"shape.point + vec(0, 1, 0)\"", &[]),
    ] {
        let text = spray(head, emitter, "");
        let mut desk = Desk::with(&text, flags);
        desk.click("jet gizmo");
        desk.drag_to_rest("jet gizmo", vec2(50.0, -30.0));
        let moved = desk.saved();
        assert!(moved.contains("position = \"shape.point + vec("), "{moved}");
        let inward = (desk.at("jet gizmo") - desk.at("radius handle")) / 4.0;
        desk.drag_to_rest("radius handle", inward);
        assert!(desk.saved().contains("radius = [0, 0.7"), "{head}: {}", desk.saved());

        for expected in [&moved, &text] {
            desk.press(Modifiers::COMMAND, Key::Z);
            assert_eq!(&desk.saved(), expected);
        }
    }
}

#[test]
fn nodes_colliders_and_forces_are_dragged() {
    let head = "nodes = [{ name = \"arm\", position = [0, 0.8, 0], scale = 2 }, { name = \"hand\", parent = \"arm\", position = [0.4, 0, 0] }]";
    let pool = "gravity = [0, -1, 0]\nstep.force = \"attract(placed(vec(-1, 0, 0)), 2)\"\n\
                colliders = [{ solid.sphere = { center = [0, -1, 0], radius = 0.4 } }]";
    let mut desk = Desk::with(&spray(head, "", pool), &[]);
    for name in ["hand gizmo", "jet gizmo", "attract gizmo", "collider gizmo"] {
        desk.click(name);
        desk.drag_to_rest(name, vec2(-25.0, 20.0));
    }
    desk.drag_to_rest("gravity handle", vec2(20.0, 10.0));
    let text = desk.saved();
    assert!(text.contains("\"attract(placed(vec(-1.") && text.contains(")), 2)\""), "{text}");
}

#[test]
fn a_ring_turns_the_way_that_the_pointer_goes() {
    let pool = "colliders = [{ solid.plane = { point = [0.5, 0.5, 0], normal = [1, 0, 0] } }]";
    for head in ["axes = \"screen\"", "axes.flat = true"] {
        let mut desk = Desk::with(&spray(head, "", pool), &[]);
        desk.click("jet gizmo");
        desk.click("collider gizmo");
        desk.press(Modifiers::NONE, Key::E);
        // From the right of the ring to its top.
        desk.drag(desk.at("collider gizmo") + vec2(70.0, 0.0), vec2(-70.0, -70.0));
        let effect = desk.fixture.scene().effect();
        let Solid::Plane { normal, .. } = effect.pools[0].colliders[0].solid else { panic!("it is a plane") };
        assert!(normal.abs_diff_eq(effect.axes.up, 0.02), "{head}: {normal}");
    }
}

#[test]
fn an_edit_shows_in_its_own_frame_as_the_saved_file_plays() {
    let mut desk = Desk::with(&spray("", "", ""), &[]);
    desk.click("jet gizmo");
    let (before, from) = (desk.fixture.state(), desk.at("radius handle"));
    for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(from + vec2(40.0, 0.0))]
    {
        desk.frame(vec![event]);
    }
    let shown = desk.fixture.state();
    assert!(shown != before && desk.fixture.now() == 60);
    desk.send([button(from + vec2(40.0, 0.0), false)]);
    assert_eq!(shown, Fixture::with_file(FILE, &desk.saved(), &["--time=1"]).state());
}

#[test]
fn an_edit_waits_for_a_short_seek_and_not_for_a_long_one() {
    let mut fixture = Fixture::with_file(FILE, &spray("", "", ""), &["--time=100"]);
    let mut edit = |rate: &str, frames| {
        let (file, text) = (fixture.path(FILE), spray("", "", "").replace("60", rate));
        let draft = load_unsaved(&file, text.as_bytes(), &[], &Default::default(), &|_| {});
        fixture.session.set_draft(&file, draft.map(Arc::new));
        for _ in 0..frames {
            fixture.session.load(&mut |_| Ok(()));
            fixture.session.advance(0.0, || true);
        }
        fixture.scene().effect().emitters[0].rate.as_constant()
    };
    assert_eq!([edit("1", 1), edit("2", 5), edit("3", 20)], [1.0, 1.0, 3.0].map(Some));
}

#[test]
fn a_burst_is_dragged_and_the_loop_range_repeats() {
    let mut desk =
        Desk::with(&spray("duration = 4\nspeed = 2", "bursts = [{ time = 1, count = 9 }]", ""), &[]);
    let second = (desk.at("Loop end") - desk.at("Loop start")) / 8.0;
    desk.drag(desk.at("jet burst 1"), second / 2.0);
    assert!(desk.saved().contains("bursts = [{ time = 2, count = 9 }]"), "{}", desk.saved());

    let (track, start) = (desk.at("jet track"), desk.at("Loop start"));
    let at = pos2(start.x + 1.5 * second.x, track.y);
    desk.send(
        [Event::PointerMoved(at)].into_iter().chain([true, false, true, false].map(|it| button(at, it))),
    );
    assert_eq!(desk.fixture.scene().effect().emitters[0].bursts[1].time, 3.0);

    desk.drag(desk.at("Loop start"), second);
    desk.drag(desk.at("Loop end"), -6.5 * second);
    let at_start = desk.fixture.state();
    desk.fixture.play(30);
    assert_eq!(desk.fixture.now(), 90);
    desk.fixture.session.advance(DT, || false);
    assert_eq!((desk.fixture.now(), desk.fixture.state()), (60, at_start));
}

#[test]
fn a_slider_shows_in_a_pause_outlasts_an_edit_and_leaves_the_file() {
    let text = spray("parameters = [{ name = \"heat\", initial = 0.1 }]", "speed = \"heat\"", "");
    let mut desk = Desk::with(&text, &[]);
    let (before, slider) =
        (desk.fixture.state(), desk.widgets.iter().find(|(name, _)| name == "heat slider"));
    desk.drag(slider.unwrap().1.center(), vec2(200.0, 0.0));
    assert!(desk.fixture.state() != before && !desk.editor.is_modified());
    assert_eq!(desk.fixture.state(), Fixture::with_file(FILE, &text, &["--time=1", "--set=heat=1"]).state());
    desk.click("jet gizmo");
    desk.drag_to_rest("jet gizmo", vec2(30.0, 0.0));
    assert_eq!(desk.fixture.scene().timeline.parameter(0), 1.0);
}

#[test]
fn closing_with_changes_asks_and_a_clash_with_an_outside_edit_does_too() {
    let text = spray("", "", "");
    let mut desk = Desk::with(&text, &[]);
    desk.click("jet gizmo");
    desk.drag(desk.at("radius handle"), vec2(40.0, 0.0));
    desk.editor.ask_to_quit();
    desk.send([]);
    desk.click("Cancel");
    assert!(!desk.controls.quits && desk.editor.is_modified());

    let theirs = text.replace("[0, 1]", "[0, 3]");
    fs::write(desk.fixture.path(FILE), &theirs).unwrap();
    assert_eq!(desk.saved(), theirs);
    desk.click("Keep mine");
    desk.press(Modifiers::COMMAND, Key::Q);
    desk.click("Save");
    assert!(desk.controls.quits && fs::read_to_string(desk.fixture.path(FILE)).unwrap().contains("[0, 0."));
}

#[test]
fn a_blast_that_the_user_has_fired_outlasts_an_edit() {
    let mut desk = Desk::with(&spray("", "", "life = 5"), &[]);
    let timeline = &mut desk.fixture.session.scene.as_mut().unwrap().timeline;
    timeline.act(crate::simulation::Action::Emit { emitter: 0, count: 500 });
    timeline.seek(90);
    desk.click("jet gizmo");
    desk.drag(desk.at("radius handle"), vec2(40.0, 0.0));
    assert!(desk.editor.is_modified());
    assert_eq!(desk.fixture.scene().timeline.simulation().world().live(), 590);
}

#[test]
fn a_file_that_appears_under_a_new_name_ends_the_choice_of_a_start() {
    let (text, mut desk) = (spray("", "", ""), Desk::with(&spray("", "", ""), &[]));
    let file = desk.fixture.path("new.ember");
    desk.editor = Editor::open(&file, None, &mut desk.fixture.session).unwrap();
    desk.send([]);
    let is_offered = |desk: &Desk| desk.widgets.iter().any(|(name, _)| name == "Start from nothing");
    assert!(is_offered(&desk));
    fs::write(&file, text).unwrap();
    (0..3).for_each(|_| _ = desk.editor.watch());
    desk.send([]);
    assert!(!is_offered(&desk));
}

#[test]
fn a_field_that_has_the_keyboard_does_not_undo_an_outside_edit() {
    let text = spray("", "", "");
    let mut desk = Desk::with(&text, &[]);
    desk.click("jet gizmo");
    desk.click("rate");
    let theirs = text.replace("60", "70");
    fs::write(desk.fixture.path(FILE), &theirs).unwrap();
    for _ in 0..3 {
        (0..2).for_each(|_| _ = desk.editor.watch());
        desk.send([]);
    }
    desk.press(Modifiers::NONE, Key::Enter);
    assert_eq!(desk.saved(), theirs);
}

#[test]
fn a_dropped_image_is_drawn_by_the_selected_pool() {
    let mut desk = Desk::with(&spray("", "", ""), &[]);
    desk.click("jet gizmo");
    let path = Some(concat!(env!("CARGO_MANIFEST_DIR"), "/../effects/textures/star.png").into());
    desk.dropped.push(DroppedFile { path, ..Default::default() });
    desk.send([]);
    let scene = desk.fixture.scene();
    assert!(
        scene.effect().pools[0].draw.material.texture == Some(0)
            && !scene.version.input.images[0].is_stand_in
    );
}

#[test]
fn a_file_with_an_error_opens_and_plays_once_it_is_mended() {
    let text = spray("", "", "");
    let mut desk = Desk::with(&text.replace("60", "= 60"), &[]);
    assert!(desk.fixture.session.has_errors() && desk.fixture.session.scene.is_none());
    fs::write(desk.fixture.path(FILE), text).unwrap();
    (0..3).for_each(|_| _ = desk.editor.watch());
    desk.send([]);
    assert!(!desk.fixture.session.has_errors() && desk.fixture.state().1 > 0);
}

#[test]
fn a_model_stands_upright_at_its_true_size_and_a_bad_one_is_refused() {
    let queen = concat!(env!("CARGO_MANIFEST_DIR"), "/../effects/meshes/queen.glb");
    let size_in = |head| {
        let mut desk = Desk::with(&spray(head, "", ""), &[]);
        desk.fixture.session.prop = Some(Prop::load(queen.as_ref()).unwrap());
        desk.send([]);
        let prop = desk.fixture.session.prop.unwrap();
        let (effect, count) =
            (prop.program.effect(), prop.view().items().map(|item| item.count()).sum::<usize>());
        assert_eq!(count, 1);
        effect.meshes[0].positions.iter().fold(Vec3::ZERO, |most, &at| most.max((effect.basis() * at).abs()))
    };
    let height = size_in("").y;
    assert_eq!([size_in("axes = \"z_up\"").z, size_in("axes = \"screen\"").y], [height, 100.0 * height]);

    let fixture = Fixture::with_file("broken.glb", "glTF?", &[]);
    let refusal = Prop::load(&fixture.path("broken.glb")).err().expect("it is no model");
    assert!(refusal.contains("broken.glb") && !refusal.contains("octahedron"), "{refusal}");
}

#[test]
fn each_size_of_each_shape_and_solid_has_a_handle_that_writes_it() {
    let shapes = [
        ("shape.hemisphere.radius = [0.5, 1]", "inner radius"),
        ("shape.cylinder.length = 1", "length"),
        ("shape.cone.radius = 1", "radius"),
        ("shape.torus.thickness = 0.5", "thickness"),
        ("shape.arc.radius = [0, 1]", "radius"),
        ("shape.box.half_extents = [1, 1, 1]", "half_extents y"),
        ("shape.box_faces.outer = [0.6, 0.6, 0.6]", "outer x"),
        ("shape.line.end = [1, 1, 0]", "end"),
        ("shape.polyline = [[0, 1, 0], [1, 1, 0]]", "point 2"),
        ("shape.points.points = [[0, 1, 0], [1, 1, 0]]", "point 2"),
        ("direction = [1, 1, 0]", "direction"),
        ("direction.cone.angle = \"30 deg\"", "cone angle"),
        ("colliders = [{ solid.cylinder.half_height = 0.5 }]", "half_height"),
        ("colliders = [{ solid.box.half_extents = [0.5, 0.5, 0.5] }]", "half_extents x"),
        ("sink = { node = 0, radius = 0.5 }", "sink radius"),
    ];
    let mut desk = Desk::with(&spray("", "", ""), &[]);
    desk.click("jet gizmo");
    for (line, handle) in shapes {
        let is_of_pool = line.starts_with("colliders") || line.starts_with("sink");
        let [emitter, pool] = if is_of_pool { ["", line] } else { [line, ""] };
        let text = spray("nodes = [\"end\"]", &format!("speed = 1\n{emitter}"), pool);
        let text = text.replace("shape.sphere.radius = [0, 1]\n", "");
        fs::write(desk.fixture.path(FILE), &text).unwrap();
        (0..3).for_each(|_| _ = desk.editor.watch());
        desk.send([]);
        desk.drag(desk.at(&format!("{handle} handle")), vec2(12.0, -14.0));
        let saved = desk.saved();
        let changed = Vec::from_iter(text.lines().zip(saved.lines()).filter(|(old, new)| old != new));
        assert!(matches!(changed[..], [(old, _)] if old == line), "{line}: {saved}");
        assert!(!desk.fixture.session.has_errors(), "{saved}");
    }
}
