//! Where the image comes from.

use std::io::Write;

use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use emberlane_common::{Code, Imported, Limits, MemorySource};
use flate2::{Compression, write::ZlibEncoder};

use crate::support::*;

const EMBEDDED: [u8; 4] = [10, 20, 30, 40];

fn embedded_png() -> Vec<u8> {
    png(1, 1, |_, _| EMBEDDED)
}

fn first_pixel(imported: &Imported) -> [u8; 4] {
    imported.images[0].pixels.as_chunks().0[0]
}

#[track_caller]
fn assert_is_disc(imported: &Imported) {
    let image = &imported.images[0];
    let middle = ((image.height + 1) * image.width / 2) as usize;
    assert_eq!([0, middle].map(|at| image.pixels.as_chunks::<4>().0[at][3] / 10), [0, 25]);
}

#[test]
fn the_file_beside_it_comes_first_whatever_folders_its_name_has() {
    for name in ["dot.png", "art/fx/dot.png", r"C:\Images\\DOT.PNG", "../dot.png"] {
        for file in [plist, pex] {
            let imported =
                import(file(&format!("textureFileName={name} {}", embedding(&embedded_png())))).clean();
            assert_eq!((first_pixel(&imported), &*imported.effect.textures[0].name), (PIXEL, "fx/dot.png"));
        }
    }
}

#[test]
fn an_embedded_png_or_tiff_may_be_packed_with_gzip_zlib_or_nothing() {
    for image in [embedded_png(), tiff(EMBEDDED, &[])] {
        let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
        zlib.write_all(&image).unwrap();
        for packed in [gzip(&image), zlib.finish().unwrap(), image.clone()] {
            for (file, name) in
                [(plist as fn(&str) -> String, "absent.png"), (pex, "absent.png"), (plist, "")]
            {
                let imported =
                    import(file(&format!("textureFileName={name} {}", embedding(&packed)))).clean();
                assert_eq!(first_pixel(&imported), EMBEDDED);
                assert_eq!(imported.effect.textures[0].name, "fx/main.plist#texture");
            }
        }
    }
}

#[test]
fn base64_may_be_wrapped_and_unpadded_and_a_list_may_hold_it_as_data() {
    let packed = gzip(&embedded_png());
    let digits = BASE64_STANDARD_NO_PAD.encode(&packed);
    let wrapped = format!("\n\t{}\r\n\t{}\n", &digits[..9], &digits[9..]);
    let text = plist("textureFileName= textureImageData=HERE");
    for tag in ["string", "data"] {
        let file = text.replace("<string>HERE</string>", &format!("<{tag}>{wrapped}</{tag}>"));
        assert_eq!(first_pixel(&import(file).clean()), EMBEDDED);
    }
    let mut list = plist::Value::from_reader(std::io::Cursor::new(binary("textureFileName="))).unwrap();
    list.as_dictionary_mut().unwrap().insert("textureImageData".into(), plist::Value::Data(packed));
    assert_eq!(first_pixel(&import(binary_of(list)).clean()), EMBEDDED);
}

#[test]
fn a_file_goes_by_its_content_and_a_premultiplied_tiff_becomes_straight() {
    let files = MemorySource::default().with("fx/dot.png", tiff([100, 50, 25, 128], &[(338, 1)]));
    assert_eq!(first_pixel(&import_with(plist(""), &files, Limits::default()).clean()), [199, 100, 50, 128]);
}

#[test]
fn a_damaged_file_gives_way_to_the_embedded_image() {
    let files = MemorySource::default().with("fx/dot.png", "text");
    let outcome = import_with(plist(&embedding(&embedded_png())), &files, Limits::default());
    assert_eq!(first_pixel(&outcome.with_warnings(&[(Code::DAMAGED_ASSET, "dot.png")])), EMBEDDED);
}

#[test]
fn a_soft_disc_stands_in_for_an_image_that_is_missing_or_damaged() {
    let missing =
        import(plist("textureFileName=a/absent.png")).with_warnings(&[(Code::MISSING_ASSET, "a/absent.png")]);
    assert!(missing.images[0].is_stand_in && missing.effect.textures[0].name == "absent.png");
    assert_is_disc(&missing);
    assert_is_disc(&import(plist("textureFileName=")).with_warnings(&[(Code::MISSING_KEY, "plist")]));

    let packed = gzip(&embedded_png());
    for word in ["textureImageData=%%%".into(), embedding(&packed[..30]), embedding(&gzip(b"text"))] {
        let data = word.split_once('=').unwrap().1;
        let outcome = import(plist(&format!("textureFileName=absent.png {word}")));
        assert_is_disc(&outcome.with_warnings(&[(Code::DAMAGED_ASSET, data)]));
    }
}
