//! The project's own effects.

use emberlane::{Program, Spawn};
use emberlane_formats::load;

use super::twins::Twins;
use crate::support::{effect_files, gallery};

#[test]
fn no_fewer_pools_can_run_on_the_gpu_than_documented_and_they_follow_their_twins() {
    let Some(mut twins) = Twins::new() else { return };
    let (mut eligible, mut pools, mut compared) = (0, 0, 0);
    for file in effect_files(gallery()) {
        let (name, mut effect) =
            (file.file_name().unwrap().to_string_lossy(), load(&file, &Default::default()).unwrap().effect);
        // The largest pools would take minutes on a software device.
        for emitter in effect.emitters.iter().filter(|emitter| emitter.fill) {
            effect.pools[emitter.pool].capacity = effect.pools[emitter.pool].capacity.min(Some(3000));
        }
        let program = Program::compile(&effect).unwrap();
        let verdicts = twins.simulator.check(&program, &Spawn::default());
        verdicts
            .iter()
            .filter_map(|verdict| verdict.as_ref().err())
            .for_each(|why| println!("{name}: {why}"));
        let on_gpu = verdicts.iter().flatten().count();
        (eligible, pools) = (eligible + on_gpu, pools + verdicts.len());
        if on_gpu > 0 {
            twins.start_program(program, Spawn::default());
            for steps in [8, 52] {
                let (close, count) = twins.step(steps).compare(&name);
                assert!(close * 1000 >= count * 995, "{name}: only {close} of {count} are close");
                compared += usize::from(twins.is_offloaded());
            }
        }
    }
    println!("{eligible} of {pools} pools are eligible, and {compared} moments were compared");
    assert!(eligible >= 88 && compared >= 40);
}
