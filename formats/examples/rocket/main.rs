//! A small headless game: a rocket with an exhaust trail hits a hillside, explodes and plays a sound.
//!
//! The player's input then arrives late, as it does over a network. The game is rewound and run again,
//! the rocket lands a little later, and the sound does not play twice.
//!
//! Run it with `cargo run -p emberlane-formats --example rocket`.

mod archive;
mod game;
mod output;

use std::error::Error;

use game::{Game, Input, Snapshot};
use output::{Screen, Speaker};

const TICKS: usize = 150;
/// The tick in which the player boosts, and that in which the news arrives.
const BOOST: usize = 50;
const NEWS: usize = 65;
/// The most ticks that the game can go back.
const HISTORY: usize = 16;

fn main() -> Result<(), Box<dyn Error>> {
    play(NEWS, |_| {}).map(drop)
}

/// Plays to the end, hearing of the boost at the tick `news`. `watch` sees each tick that is shown.
fn play(news: usize, mut watch: impl FnMut(&Game)) -> Result<Speaker, Box<dyn Error>> {
    let (mut game, mut speaker, screen) = (Game::new()?, Speaker::default(), Screen::open());
    let (mut inputs, mut history) = ([Input::default(); TICKS], <[Snapshot; HISTORY]>::default());
    for now in 0..TICKS {
        let mut first = now;
        if now == news {
            inputs[BOOST].boosts = true;
            first = first.min(BOOST);
        }
        if first < now {
            println!("{:.2} s: going back {} ticks", game.world.time(), now - first);
            game.rewind(&history[first % HISTORY])?;
        }
        for tick in first..=now {
            game.snapshot(&mut history[tick % HISTORY]);
            game.tick(inputs[tick])?;
            speaker.listen(&game.world)?;
        }
        screen.show(&game.world);
        watch(&game);
    }
    let (quads, left) = (screen.close(), game.world.instances().count());
    println!("{:.2} s: {quads} quads were drawn, and {left} instances are left", game.world.time());
    Ok(speaker)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_input_gives_the_game_that_a_timely_one_gives_and_one_sound() {
        let [(timely, expected), (late, hashes)] = [0, NEWS].map(|news| {
            let mut hashes = Vec::new();
            (play(news, |game| hashes.push(game.world.state_hash())).unwrap(), hashes)
        });
        assert_ne!(hashes[NEWS - 1], expected[NEWS - 1]);
        assert_eq!(hashes[NEWS..], expected[NEWS..]);
        assert_eq!([timely.played, timely.skipped, late.played, late.skipped], [1, 0, 1, 1]);
    }

    #[test]
    fn the_debris_stays_above_ground_and_the_reserved_memory_is_enough() {
        let (bytes, mut most, mut left) = (Game::new().unwrap().world.bytes(), 0, 0);
        let watch = |Game { world, .. }: &Game| {
            assert_eq!(world.bytes(), bytes);
            for debris in world.view().items().filter(|item| item.pool() == 1) {
                let mut places = debris.particles().map(|particle| particle.position);
                assert!(places.all(|at| at.y > game::terrain_height(at.x) - 1e-3));
                most = most.max(debris.count());
            }
            left = world.instances().count();
        };
        play(NEWS, watch).unwrap();
        assert_eq!((most, left), (400, 0));
    }
}
