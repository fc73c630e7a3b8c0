//! Files are written whole or not at all.

use serde_json::json;

use crate::support::{EFFECT, Folder, dot};

const WRITERS: [(&str, &str); 5] = [
    ("render FILE --size 16 -o", "out.png"),
    ("render FILE --size 16 --fps 2 -o", "out.gif"),
    ("convert FILE -o", "out.particle.json"),
    ("convert FILE --keep-texture-names -o", "out.ember"),
    ("convert FILE --keep-texture-names -o", "out.emberc"),
];

#[test]
fn a_failure_keeps_the_old_output_and_a_success_replaces_it() {
    for (command, name) in WRITERS {
        let folder = Folder::with("{ broken");
        folder.write(name, "old");
        folder.expect(1, &format!("{command} {name}"));
        assert_eq!(folder.read(name), b"old");

        folder.write(EFFECT, dot(json!({})));
        folder.expect(0, &format!("{command} {name}"));
        assert_ne!(folder.read(name), b"old");
        assert_eq!(folder.names(), [EFFECT, name]);
    }
}

#[test]
fn a_bad_output_path_is_found_before_the_effect_is_read() {
    for (command, name) in WRITERS {
        let folder = Folder::with("{ broken");
        folder.write(&format!("{name}/inside"), "");
        for path in [format!("absent/{name}"), name.into()] {
            let stderr = folder.expect(1, &format!("{command} {path}")).stderr;
            assert!(stderr.starts_with(&format!("error: cannot write {path}")), "{stderr}");
        }
    }
}

#[cfg(unix)]
#[test]
fn permissions_are_ordinary_or_kept_and_links_are_followed() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::with("{}");
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    folder.expect(0, "convert FILE -o new.json");
    assert_eq!(mode("new.json"), mode(EFFECT));

    folder.write("old.json", "old");
    fs::set_permissions(folder.path("old.json"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("old.json", folder.path("link.json")).unwrap();
    folder.expect(0, "convert FILE -o link.json");
    assert_eq!((mode("old.json"), folder.read("old.json")), (0o640, folder.read("new.json")));
    assert!(folder.path("link.json").is_symlink());
}

#[test]
fn converting_in_place_repairs_a_file_and_keeps_its_particles() {
    let folder = Folder::with(r#"{ "startSize": { "min": 2, "max": 1 } }"#);
    let before = folder.expect(0, "dump FILE --time 1").stdout;
    folder.expect(1, "check --strict FILE");
    assert!(folder.expect(0, "convert FILE -o FILE").stderr.contains("warning[repaired]"));
    folder.expect(0, "check --strict FILE");
    assert_eq!(folder.expect(0, "dump FILE --time 1").stdout, before);
}

/// A limit on the size of files stands in for a full disk. By default it kills the program as it writes.
#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_or_is_killed_keeps_the_old_output() {
    let run = |folder: &Folder, prelude: &str, line: &str| {
        let script = format!("{prelude} ulimit -c 0; ulimit -f 0; exec \"$0\" \"$@\"");
        let (program, mut shell) = (folder.command(line), std::process::Command::new("sh"));
        shell.args(["-c", &script]).arg(program.get_program()).args(program.get_args());
        shell.current_dir(folder.path("")).output().unwrap()
    };
    for (command, name) in WRITERS.into_iter().chain([("convert FILE -o", EFFECT)]) {
        let (folder, line) = (Folder::with(&dot(json!({}))), format!("{command} {name}"));
        folder.write(name, dot(json!({})));
        let before = (folder.names(), folder.read(name));

        let refused = run(&folder, "trap '' XFSZ;", &line);
        assert!(
            refused.status.code() == Some(1) && refused.stderr.starts_with(b"error: cannot write"),
            "{refused:?}"
        );
        assert_eq!((folder.names(), folder.read(name)), before);

        assert!(!run(&folder, "", &line).status.success());
        assert_eq!(folder.read(name), before.1);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_closed_pipe_is_a_quiet_exit_and_a_full_stdout_an_error() {
    use crate::support::Outcome;

    let folder = Folder::with(&dot(json!({})));
    for line in [
        "check FILE",
        "check FILE --json",
        "dump FILE --time 1",
        "profile FILE --frames 1",
        "render FILE -o a.png --size 16",
        "schema",
        "completions bash",
    ] {
        let (_, writer) = std::io::pipe().unwrap();
        let closed = Outcome::of(folder.command(line).stdout(writer));
        assert_eq!((closed.status, &*closed.stderr), (0, ""), "{line}");
        let full = Outcome::of(folder.command(line).stdout(std::fs::File::create("/dev/full").unwrap()));
        assert!(full.status == 1 && full.stderr.contains("cannot write to stdout"), "{line}: {full:?}");
    }
}
