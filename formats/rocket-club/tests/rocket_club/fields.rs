//! No key is dropped silently.

use emberlane_common::{
    MemorySource,
    testing::{Expect, Fields, Trial, png},
};

use crate::support::{import_with, ini, parse, play};

const SYSTEMS: &str = "
    [texture] name=<a.png|b.png> rows=<1|2> columns=<1|2> blendMode=<0|1> sort=<1|0> [emitter0] [stage1]
    [texture] minCamDist=<0|20> wrapDist=<0|1> [emitter0] [stage1]
    [General] numEmitters=<2|1> [emitter0] [emitter1] [stage1]
    [emitter0] node=<root|camera|hand> movementMode=<0|1> [stage1]
    [emitter0] spawnRate=<8|9> startRate=<1|0> maxParticles=<5|6> stage=<1|2> [stage1] stageOnTimeOut=2 [stage2]
    [emitter0] <|maxParticles=2> [stage1]
    [emitter0] minPosX=<1|2> maxPosX=<3|4> minPosY=<1|2> maxPosY=<3|4> minPosZ=<1|2> maxPosZ=<3|4> posScale=<1|2> [stage1]
    [emitter0] minVelX=<1|2> maxVelX=<3|4> minVelY=<1|2> maxVelY=<3|4> minVelZ=<1|2> maxVelZ=<3|4> velScale=<1|2> [stage1]
    [emitter0] minRadius=<1|2> maxRadius=<3|4> radiusScale=<1|2> [stage1]
    [texture] columns=8 [emitter0] minCell=<1|2> maxCell=<3|4> [stage1]
    [emitter0] [stage1] lifeTime=<1|2|0> gravity=<0|1|-1>
    [emitter0] [stage1] stageOnTimeOut=<0|1|2> [stage2]
    [emitter0] [stage1] <|stageOnCollision=0|stageOnCollision=1>
    [emitter0] [stage1] stageOnCollision=<0|1|2> [stage2]
    [emitter0] [stage1] startOpacity=<1|0> endOpacity=<1|0> startRadius=<1|2> endRadius=<1|2>
    [emitter0] [stage1] stageOnTimeOut=2 [stage2] deltaVelX=<1|0> deltaVelY=<1|0> deltaVelZ=<1|0>
    [texture] columns=8 [emitter0] [stage1] startCell=<1|2|5> endCell=<3|4>";

const PLANS: &str = "
    [General] numParticles=<2|1> [Particle0] assetName=particle:a.ini [Particle1] assetName=particle:a.ini
    [Particle0] assetName=particle:<a.ini|b.ini>";

const LABELS: &str = "
    [emitter0] name=<a|b> [stage1] name=<a|b>
    [General] name=<a|b> [Particle0] assetName=particle:a.ini";

/// Keys that other keys leave with nothing to do.
const OVERRIDDEN: &str = "
    [General] numStages=<2|1> [emitter0] [emitter1] stage=0 [stage1] [stage2]
    [emitter0] minCell=<0|1> maxCell=<0|1> [stage1]
    [texture] columns=8 [emitter0] minCell=<0|1> maxCell=<0|1> [stage1] startCell=2
    [emitter0] [stage1] deltaVelX=<1|0> deltaVelY=<1|0> deltaVelZ=<1|0>
    [emitter0] [stage1] lifeTime=0 endOpacity=<1|0> endRadius=<1|2> stageOnTimeOut=<0|1>
    [texture] columns=8 [emitter0] [stage1] lifeTime=0 startCell=1 endCell=<1|2>";

#[test]
fn each_key_acts_or_warns() {
    let files = MemorySource::default()
        .with("game/fx/a.png", png(1, 1, |_, _| [9; 4]))
        .with("game/fx/b.png", png(2, 2, |_, _| [9; 4]))
        .with("game/fx/a.ini", ini("[emitter0] spawnRate=1 [stage1]"))
        .with("game/fx/b.ini", ini("[emitter0] spawnRate=2 [stage1]"));
    let load = |row: &str| {
        // A row's own keys come later, and so win.
        let flying = |emitter| format!("{emitter} spawnRate=6 minVelX=1 minVelY=-4 minVelZ=1");
        let text = ini(&["[emitter0]", "[emitter1]"]
            .iter()
            .fold(row.to_owned(), |row, it| row.replace(it, &flying(it))));
        Trial::new(parse(&text), import_with(&text, &files, |_| {}))
    };
    let mut fields = Fields::default();
    fields.check(Expect::Acts, load, SYSTEMS);
    fields.check(Expect::Acts, load, PLANS);
    fields.check(Expect::IsExposed, load, LABELS);
    fields.check(Expect::Warns, load, OVERRIDDEN);
    fields.finish(&[]);
}

/// The format has no keys over time, so the host ramps the rate.
#[test]
fn two_emitters_keep_their_own_values_and_ramps_from_zero() {
    let mut player = play(
        "[emitter0] spawnRate=10 [emitter1] spawnRate=40 startRate=0 stage=2 \
         [stage1] lifeTime=9 [stage2] lifeTime=2 startOpacity=0",
    );
    assert_eq!([0, 1].map(|pool| player.at(1.05).pool(pool).len()), [10, 0]);

    let rate = player.effect.parameter("emitter1.rate").unwrap();
    player.world.set_parameter(player.handle, rate, 0.5).unwrap();
    let [steady, fading] = [0, 1].map(|pool| player.at(2.08).pool(pool));
    assert_eq!([steady.len(), fading.len()], [20, 20]);
    for (particle, opacity) in
        steady.iter().map(|it| (it, 1.0)).chain(fading.iter().map(|it| (it, it.age / 2.0)))
    {
        assert!((particle.color.w - opacity).abs() < 1e-3, "{particle:?}");
    }
}
