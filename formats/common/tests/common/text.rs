use emberlane_common::decode_text;
use encoding_rs::WINDOWS_1252;

const CLEAN: &str = "name é €\nsize 2\n";

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn every_encoding_gives_the_same_text() {
    let marked = format!("\u{feff}{CLEAN}");
    let variants = [
        CLEAN.into(),
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        b"name \xe9 \x80\nsize 2\n".to_vec(),
    ];
    for mut bytes in variants {
        assert_eq!(decode_text(&bytes), CLEAN, "{bytes:?}");
        for _ in 0..3 {
            bytes.push(0);
            assert_eq!(decode_text(&bytes), CLEAN, "{bytes:?}");
        }
    }
}

#[test]
fn a_single_letter_of_windows_1252_is_enough() {
    for letter in ('À'..='ÿ').chain("ŒœŠšŽžŸ€°©".chars()) {
        for pattern in ["*", "*clair", "caf*", "fl*me", "FL*ME", "a_*1"] {
            let name = pattern.replace('*', &letter.to_string());
            for text in [format!("texture = {name}.png;\n"), name] {
                assert_eq!(decode_text(&WINDOWS_1252.encode(&text).0), text);
            }
        }
    }
}

#[test]
fn a_long_text_has_its_encoding_wherever_its_accents_are() {
    for text in ["a".repeat(40_000) + " café", "café ".repeat(9_000), "€".repeat(9_000)] {
        assert!(decode_text(text.as_bytes()) == text);
    }
    let late = "a".repeat(40_000) + " café";
    assert!(decode_text(&WINDOWS_1252.encode(&late).0) == late);
}

#[test]
fn each_carriage_return_is_one_line_end() {
    assert_eq!(decode_text(b"\r\r\n\n\r"), "\n\n\n\n");
}

#[test]
fn line_ends_become_line_feeds() {
    assert_eq!(decode_text(b"a\r\nb\rc\n\r\nd\x1a"), "a\nb\nc\n\nd");
}
