//! Telling particle files from other text.

use emberlane_common::Format;
use emberlane_fission::Fission;

use crate::support::FULL;

#[test]
fn the_name_says_nothing() {
    assert!(!Fission.matches_name("spark.txt"));
    assert!(Fission.shares_name("spark.txt") && !Fission.shares_name("spark.ini"));
}

#[test]
fn particle_files_match_with_or_without_mistakes() {
    let long_header = format!("{}scale = 2;", "// A licence, line after line.\n".repeat(500));
    let titled = format!("Gold coins\n{FULL}");
    for text in [
        FULL,
        &long_header,
        &titled,
        "colour = red;",
        "maxParticles = 10\nemitSpeed = 4\n",
        "maxPartcles = 10; emitSped = 4;",
        "MAXPARTICLES 10;",
        "gravity = 3; wind = 2; drag = 1; emitSpeed = 4;",
        "scaleParam\n= 1,\n2, 100,\n3",
        "emitSpeed = 4; // Not too many; they are big.\nthis line is a mistake\n",
    ] {
        assert!(Fission.matches_content(text.as_bytes()), "{text}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{FULL}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(Fission.matches_content(&utf16));
}

#[test]
fn other_text_does_not() {
    for text in [
        "",
        "// maxParticles = 3;",
        "Particles\n=========\n\nEach file sets a few things, like this:\n\n  maxParticles = 9;\n  emitSpeed = 2;\n",
        "Permission is granted to use, copy and\nscale the work; no warranty is given.\n",
        "[particles]\nmaxParticles = 10\nemitSpeed = 4 ; a second\n",
        "scale = 2\nangle = 90\ncolour = red\n",
        "; Settings\nwidth = 640\nheight = 480\nmaxParticles = 100\n",
        "{ \"maxParticles\": 10, \"scale\": 2 }",
        "width = 640; height = 480;",
        "\u{89}PNG\r\n\u{1a}\n\0\0\0\rIHDR",
    ] {
        assert!(!Fission.matches_content(text.as_bytes()), "{text}");
    }
}
