//! What the inspector is told, and the edits that it asks for.

use emberlane_document::{Control, Curve, Mode, Path, Value};
use emberlane_native::keys;

use crate::support::{Open, all_fields};

#[test]
fn every_key_has_a_control() {
    for key in keys::all() {
        let open = Open::bytes(&key.sample);
        let fields = all_fields(open.at(""));
        for field in &fields {
            assert!(!matches!(field.control(), Control::Invalid(_)), "{}: {}", field.path, key.sample);
        }
        let has_kind = |field: &emberlane_document::Field| match field.control() {
            Control::Kinds { kinds, chosen } => kinds[chosen].path == key.path,
            Control::Curve(_) | Control::Range => key.path.starts_with(&field.key.path),
            _ => false,
        };
        assert!(fields.iter().any(|field| field.key.path == key.path || has_kind(field)), "{}", key.path);
    }
}

/// Goes through all that an inspector offers for the fields at `path` and within it, one choice at a time.
fn try_everything(open: &mut Open, path: &Path, faults: &mut Vec<String>) {
    let mut attempt = |open: &mut Open,
                       what: &str,
                       edit: &dyn Fn(&mut Open) -> emberlane_document::Result<()>| {
        let (before, result) = (open.text().to_owned(), edit(open));
        let fault = result.err().map(|it| it.to_string()).or(open.loaded().err().map(|it| it.to_string()));
        faults
            .extend(fault.map(|fault| format!("{path} {what}: {}", fault.rsplit(".ember").next().unwrap())));
        if !matches!(what, "Constant" | "Axes" | "Range" | "Curve" | "Expression") {
            open.field(path).unwrap().children().iter().for_each(|it| try_everything(open, &it.path, faults));
        }
        open.set_text(&before);
    };
    let field = open.field(path).unwrap();
    for mode in field.modes() {
        attempt(open, &format!("{mode:?}"), &|open| {
            open.set_mode(path, mode)
                .inspect(|()| assert_eq!(open.field(path).unwrap().mode(), Some(mode), "{path}"))
        });
    }
    match field.control() {
        Control::Off => attempt(open, "on", &|open| open.switch(path, true)),
        Control::Kinds { kinds, .. } => {
            kinds.iter().for_each(|it| attempt(open, it.name, &|open| open.choose(path, it.name)))
        }
        Control::List if field.children().is_empty() => {
            attempt(open, "item", &|open| open.push(path).map(drop))
        }
        Control::Table | Control::Tuple => attempt(open, "table", &|_| Ok(())),
        _ => {}
    }
}

#[test]
fn what_the_inspector_offers_gives_an_effect_that_loads() {
    let (mut open, mut faults) = (Open::nothing(), Vec::new());
    open.add("links").unwrap();
    open.add("clips").unwrap();
    open.put("pools.0.capacity", "50");
    for row in ["emitters.0", "pools.0", "links.0", "clips.0"] {
        try_everything(&mut open, &row.into(), &mut faults);
    }
    // These need a second choice to go with them, which the error names.
    let choices = Vec::from_iter(faults.iter().map(|fault| fault.split(':').next().unwrap()));
    let expected =
        ["pools.0.expiry hold", "pools.0.expiry repeat", "pools.0.expiry freeze", "links.0.action carry"];
    assert_eq!(choices, expected, "{faults:?}");
}

#[test]
fn a_change_of_mode_keeps_the_value() {
    let text = "parameters = [{ name = 'p', initial = 3 }]\n\n[[pools]]\nname = 'a b'\nbirth.k = '2 * p'\nlook.size = [1, 3]\n";
    let (mut open, size) = (Open::with(text), Path::from("pools.0.look.size"));
    let mut switch = |mode| {
        open.set_mode(&size, mode).unwrap();
        (
            open.at("pools.0.look.size").written.unwrap().to_string(),
            open.curves_in(&size).len(),
            open.at("curves").written.is_some(),
        )
    };
    assert_eq!(switch(Mode::Expression), ("\"rand(1, 3)\"".into(), 0, false));
    assert_eq!(switch(Mode::Axes), ("[2, 2, 2]".into(), 0, false));
    assert_eq!(switch(Mode::Constant), ("2".into(), 0, false));
    assert_eq!(switch(Mode::Curve), ("[[0, 2], [1, 2]]".into(), 0, false));
    assert_eq!(switch(Mode::Expression), ("\"a_b_size(t)\"".into(), 1, true));
    assert_eq!(switch(Mode::Curve), ("[[0, 2], [1, 2]]".into(), 0, false));
    open.put("pools.0.look.size", "'k * t + 1'");
    open.set_mode(&size, Mode::Range).unwrap();
    assert_eq!(open.rest(), text.replace("[1, 3]", "[4, 4]"));
}

#[test]
fn a_curve_of_angles_stays_in_degrees() {
    let (mut open, angle) =
        (Open::with("[[pools]]\nlook.angle = '30 deg'\n"), Path::from("pools.0.look.angle"));
    open.set_mode(&angle, Mode::Curve).unwrap();
    let Control::Curve(mut curve) = open.field(&angle).unwrap().control() else { panic!() };
    curve.points.insert(1, curve.points[0].clone());
    (curve.points[1].time, curve.points[1].value[0]) = (0.5, 45_f32.to_radians());
    open.set(&angle, curve).unwrap();
    assert_eq!(
        open.rest(),
        "[[pools]]\nlook.angle = [[0, \"30 deg\"], [0.5, \"45 deg\"], [1, \"30 deg\"]]\n"
    );
}

#[test]
fn lists_are_told_apart_as_the_reader_does() {
    let text = "[[pools]]\ngravity = [[0, 1], [0, 2], [1, 3]]\nlook.size = [[0, 1], [0, 2], [1, 3]]\n\
        offset = [[0, 0, 0], [1, 1, 1]]\nlook.angle = ['-9 deg', 'age']\nlook.color = 2\nlook.alpha = true\nlief = 1\n";
    let open = Open::with(text);
    let control = |key: &str| open.at(&format!("pools.0.{key}")).control();
    assert!(matches!((control("gravity"), control("gravity.2")), (Control::Parts, Control::Range)));
    assert!(matches!(control("look.size"), Control::Curve(curve) if curve.at(0.5) == [2.5]));
    assert!(matches!((control("offset"), control("offset.1")), (Control::Range, Control::Vector(_))));
    assert!(matches!(control("look.angle.0"), Control::Number(it) if it == -9_f32.to_radians()));
    assert!(matches!(control("look.color"), Control::Vector(parts) if parts == [2.0; 3]));
    assert!(matches!((control("look.alpha"), control("lief")), (Control::Invalid(_), Control::Invalid(_))));
    assert!(open.at("pools.0.look.color").is_color() && open.at("pools.0.look.angle.1").is_angle());
    assert_eq!(open.at("pools.0.look.angle").expression().unwrap(), "rand(-9 deg, age)");
}

#[test]
fn a_curve_is_drawn_as_it_plays_and_written_as_it_was_read() {
    let toml = "{ keys = [[0.2, 1, \"hold\"], [0.4, 2, { cubic = [5, -1] }], [0.8, 0]], repeat = \"loop\" }";
    let mut open = Open::with(&format!("[curves]\na = {toml}\n[[pools]]\n"));
    let Control::Curve(curve) = open.at("curves.a").control() else { panic!() };
    assert_eq!(Value::from(Curve::clone(&curve)).to_string(), toml);
    for time in [0.0, 0.3, 0.4, 0.5, 0.7, 0.9, 1.3] {
        open.set(&"pools.0.drag".into(), format!("a({time})")).unwrap();
        let played = open.effect().pools[0].drag.evaluate().unwrap().1.x;
        assert!((curve.at(time)[0] - played).abs() < 1e-4, "{time}: {:?} and {played}", curve.at(time));
    }
}

#[test]
fn another_kind_takes_the_keys_that_it_shares() {
    let mut open =
        Open::with("[[emitters]]\nshape.cylinder = { axis = [1, 0, 0], radius = [1, 2], length = 3 }\n");
    open.choose(&"emitters.0.shape".into(), "cone").unwrap();
    assert_eq!(
        open.at("emitters.0.shape").written.unwrap().to_string(),
        "{ cone = { axis = [1, 0, 0], length = 3 } }"
    );
    open.choose(&"emitters.0.shape".into(), "point").unwrap();
    assert_eq!(open.rest(), "[[emitters]]\n");
}
