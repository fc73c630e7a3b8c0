//! Small files that would cost gigabytes. Each is refused before its memory or its time is spent.

use emberlane_common::{Code, Limits, MemorySource};

use crate::support::*;

/// The code of the one warning about an embedded image, for which a disc is drawn.
#[track_caller]
fn refusal(image: &[u8], limits: Limits) -> Code {
    let outcome = import_with(plist(&embedding(image)), &MemorySource::default(), limits);
    assert!(outcome.diagnostics.len() == 1 && outcome.value.unwrap().images[0].is_stand_in);
    outcome.diagnostics[0].code
}

/// A binary list whose root is a dictionary of `maxParticles` and object 2. The `objects` are numbered from 2.
fn forged_list(objects: &[Vec<u8>]) -> Vec<u8> {
    let (mut file, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for object in [vec![0xd1, 1, 2], b"\x5cmaxParticles".into()].iter().chain(objects) {
        offsets.extend((file.len() as u32).to_be_bytes());
        file.extend(object);
    }
    let trailer = [0x0401, objects.len() as u64 + 2, 0, file.len() as u64];
    [file, offsets, trailer.map(u64::to_be_bytes).concat()].concat()
}

#[test]
fn gzip_is_unpacked_only_up_to_the_limit() {
    let mut limits = Limits::default();
    limits.file_bytes = 100_000;
    assert_eq!(refusal(&gzip(&vec![0; 100_001]), limits), Code::OVER_LIMIT);
    assert_eq!(refusal(&gzip(&vec![0; 100_000]), limits), Code::DAMAGED_ASSET);
}

#[test]
fn an_image_is_refused_by_its_header() {
    let huge_tiles = [(273, 0), (279, 0), (322, 1 << 30), (323, 16), (324, 8), (325, 4)];
    let huge = [
        forged_png(60_000, 6, &[0; 9]),
        tiff(PIXEL, &[(256, 60_000), (257, 60_000)]),
        tiff(PIXEL, &huge_tiles),
    ];
    for image in huge {
        assert_eq!(refusal(&gzip(&image), Limits::default()), Code::OVER_LIMIT);
    }
    // A JPEG inside a TIFF could have any size.
    let outcome = import(plist(&format!("textureFileName= {}", embedding(&tiff(PIXEL, &[(259, 7)])))));
    assert!(outcome.diagnostics[0].message.contains("compression"));
}

#[test]
fn entities_are_not_expanded() {
    let text = "<!DOCTYPE plist [<!ENTITY a \"aaaaaaaa\"><!ENTITY b \"&a;&a;&a;\">]><plist>&b;&b;</plist>";
    assert_eq!(import(text).found(), [(Code::OVER_LIMIT, "<!ENTITY")]);
}

#[test]
fn tags_and_attributes_are_counted_and_depth_takes_no_stack() {
    let attributes = String::from_iter((0..5000).map(|number| format!(" a{number}=''")));
    assert_eq!(import(format!("<plist{attributes}/>")).error().code, Code::OVER_LIMIT);
    assert_eq!(import("<a>".repeat(500_001)).error().code, Code::OVER_LIMIT);
    let deep = ["<array>".repeat(50_000), "</array>".repeat(50_000)].concat();
    import(plist("metaData=HERE").replace("<string>HERE</string>", &deep)).clean();
}

#[test]
fn a_binary_list_may_not_hold_itself() {
    assert_eq!(*parse(forged_list(&[vec![0x10, 7]])).clean().max_particles, 7.0);
    for inner in [0, 2] {
        let outcome = import(forged_list(&[vec![0xa1, inner]]));
        assert!(outcome.error().message.contains("Recursive"), "{}", outcome.error());
    }
}

#[test]
fn the_shared_parts_of_a_binary_list_count_each_time() {
    let mut limits = Limits::default();
    (limits.values, limits.text_bytes) = (5000, 5000);
    // Each array holds the next one twice.
    let doubling = |levels: u8, last: Vec<u8>| {
        let arrays = (3..3 + levels).map(|next| vec![0xa2, next, next]);
        import_with(forged_list(&Vec::from_iter(arrays.chain([last]))), &MemorySource::default(), limits)
    };
    let text = [&[0x5f, 0x10, 200][..], &[b'a'; 200]].concat();
    assert_eq!(doubling(200, vec![0x09]).error().code, Code::OVER_LIMIT);
    assert_eq!(doubling(5, text.clone()).error().code, Code::OVER_LIMIT);
    assert!(doubling(4, text).value.is_some());
}
