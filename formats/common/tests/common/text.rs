use emberlane_common::decode_text;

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
        utf16(CLEAN, u16::to_le_bytes),
        utf16(CLEAN, u16::to_be_bytes),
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
fn each_carriage_return_is_one_line_end() {
    assert_eq!(decode_text(b"\r\r\n\n\r"), "\n\n\n\n");
}

#[test]
fn line_ends_become_line_feeds() {
    assert_eq!(decode_text(b"a\r\nb\rc\n\r\nd\x1a"), "a\nb\nc\n\nd");
}
