//! The rate of ASCII parsing, from the file's bytes to a dropped document.
//!
//! With `EMBERLANE_CORPUS` set, it also times the ASCII models in that folder's `aurora` subfolder.

use std::{env, fs, hint::black_box, path::Path, time::Duration};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use emberlane_common::{Diagnostics, Limits};
use fastrand::Rng;

const EMITTER_WORDS: &str = "update Fountain,render Billboard_to_World_Z,blend Lighten,texture fx_ember,\
    xgrid 4,ygrid 4,spawntype 0,renderorder 0,loop 0,twosidedtex 0,p2p 0,p2p_sel 1,affectedByWind 0,\
    m_isTinted 0,bounce 0,random 1,inherit 0,inheritvel 0,inherit_local 1,inherit_part 0,splat 0,\
    frameStart 0,frameEnd 15,fps 16,update_sel 1,render_sel 4,blend_sel 3,opacity 0.0";
const EMITTER_ZEROS: &str = "deadspace blastRadius blastLength sizeStart_y sizeEnd_y bounce_co \
    lightningDelay lightningRadius lightningScale p2p_bezier2 p2p_bezier3 combinetime drag grav threshold";
const EMITTER_NUMBERS: &str = "alphaStart alphaEnd sizeStart sizeEnd birthrate lifeExp mass spread \
    particleRot velocity randvel xsize ysize";

/// Writes a model in the style of the common exporters.
struct Generator {
    lines: Vec<String>,
    rng: Rng,
}

impl Generator {
    /// Each part is an emitter and its keys, and every eighth has a mesh. By bytes that makes about as
    /// much of emitters as of keys and of meshes.
    fn model(parts: usize, line_end: &str) -> String {
        let mut generator = Self { lines: Vec::new(), rng: Rng::with_seed(1) };
        generator.add("#MAXMODEL ASCII,newmodel fx,setsupermodel fx NULL,classification effect", "");
        generator.add("beginmodelgeom fx,node dummy fx,  parent NULL,endnode", "");
        for part in 0..parts {
            generator.emitter(part);
            if part % 8 == 0 {
                generator.mesh(part);
            }
        }
        generator.add("endmodelgeom fx", "");
        for name in ["impact", "duration"] {
            generator.add(&format!("newanim {name} fx,  length 2,  transtime 0.25,  event 0 detonate"), "");
            (0..parts).for_each(|part| generator.keys(part));
            generator.add(&format!("doneanim {name} fx"), "");
        }
        generator.add("donemodel fx", "");
        generator.lines.join(line_end)
    }

    fn emitter(&mut self, part: usize) {
        self.start_node(&format!("emitter spark{part}"));
        self.add(EMITTER_WORDS, "  ");
        self.lines.extend(EMITTER_ZEROS.split(' ').map(|field| format!("  {field} 0.0")));
        EMITTER_NUMBERS.split(' ').for_each(|field| self.numbers(field, 1));
        for field in ["position", "colorStart", "colorEnd", "wirecolor"] {
            self.numbers(field, 3);
        }
        self.numbers("orientation", 4);
        self.add("endnode", "");
    }

    fn mesh(&mut self, part: usize) {
        const VERTICES: usize = 90;
        self.start_node(&format!("trimesh shard{part}"));
        self.add("bitmap fx_rock,ambient 1 1 1,diffuse 1 1 1,specular 0 0 0,shininess 10", "  ");
        self.list("verts", VERTICES, 3);
        self.list("tverts", VERTICES, 3);
        self.add(&format!("faces {}", 2 * VERTICES), "  ");
        for _ in 0..2 * VERTICES {
            let [a, b, c] = [(); 3].map(|()| self.rng.usize(..VERTICES));
            self.add(&format!("{a} {b} {c} 1 {a} {b} {c} 1"), "    ");
        }
        self.add("endnode", "");
    }

    fn keys(&mut self, part: usize) {
        self.start_node(&format!("emitter spark{part}"));
        self.list("birthratekey", 5, 2);
        self.list("positionkey", 5, 4);
        self.list("orientationkey", 7, 5);
        self.add("endnode", "");
    }

    fn start_node(&mut self, type_and_name: &str) {
        self.add(&format!("node {type_and_name},  parent fx"), "");
    }

    fn list(&mut self, keyword: &str, rows: usize, columns: usize) {
        self.add(&format!("{keyword} {rows}"), "  ");
        (0..rows).for_each(|_| self.numbers(" ", columns));
    }

    fn numbers(&mut self, start: &str, count: usize) {
        let numbers: Vec<_> = (0..count).map(|_| format!("{:.6}", self.rng.f32() * 3.0 - 1.0)).collect();
        self.add(&format!("{start} {}", numbers.join(" ")), "  ");
    }

    /// Adds lines that are set apart by commas.
    fn add(&mut self, lines: &str, indent: &str) {
        self.lines.extend(lines.split(',').map(|line| format!("{indent}{line}")));
    }
}

fn ascii_models_in(corpus: &Path) -> Vec<Vec<u8>> {
    let entries =
        |folder: &Path| fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    entries(corpus)
        .flat_map(|folder| entries(&folder))
        .filter(|path| path.extension().is_some_and(|extension| extension == "mdl"))
        .map(|path| fs::read(path).unwrap())
        .filter(|bytes| !bytes.starts_with(&[0; 4]))
        .collect()
}

fn parse(criterion: &mut Criterion) {
    let generated = |parts, line_end| vec![Generator::model(parts, line_end).into_bytes()];
    let mut inputs = vec![
        ("8 emitters", generated(8, "\n")),
        ("8 emitters, CRLF", generated(8, "\r\n")),
        ("500 emitters", generated(500, "\n")),
    ];
    if let Some(corpus) = env::var_os("EMBERLANE_CORPUS") {
        inputs.push(("corpus", ascii_models_in(&Path::new(&corpus).join("aurora"))));
    }

    let limits = Limits::default();
    let mut group = criterion.benchmark_group("aurora ascii");
    group.sample_size(30).warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
    for (name, files) in inputs {
        group.throughput(Throughput::BytesDecimal(files.iter().map(|bytes| bytes.len() as u64).sum()));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for bytes in &files {
                    let diagnostics = &mut Diagnostics::new(&limits);
                    black_box(
                        emberlane_aurora::parse("fx.mdl", black_box(bytes), &limits, diagnostics).unwrap(),
                    );
                }
            });
        });
    }
    group.finish();
}

criterion_group!(benches, parse);
criterion_main!(benches);
