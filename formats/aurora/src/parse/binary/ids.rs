//! The numbers by which binary models name controllers.

use crate::document::{Controller, Owner};

/// The game and the nwnmdlcomp compiler number an emitter's middle stop differently.
#[derive(Clone, Copy)]
pub(super) enum Numbering {
    Game,
    Nwnmdlcomp,
}

impl Numbering {
    /// Tells them apart by the id and the width of each of a node's controllers.
    pub fn detect(controllers: impl Iterator<Item = (i32, usize)> + Clone) -> Self {
        let has = |wanted| controllers.clone().any(|(id, _)| id == wanted);
        let is_distinctive = |(id, width)| id >= 480 || (id, width) == (468, 3);
        if controllers.clone().any(is_distinctive) || (has(464) && !has(465)) {
            Self::Nwnmdlcomp
        } else {
            Self::Game
        }
    }
}

/// What `id` means on a node of this kind.
pub(super) fn controller(id: i32, owner: Owner, numbering: Numbering) -> Option<Controller> {
    Some(match (owner, id) {
        (_, 8) => Controller::Position,
        (_, 20) => Controller::Orientation,
        (_, 36) => Controller::Scale,
        (Owner::Mesh, 100) => Controller::SelfIllumColor,
        (Owner::Mesh, 128) => Controller::Alpha,
        (Owner::Light, 76) => Controller::Color,
        (Owner::Light, 88) => Controller::Radius,
        (Owner::Light, 96) => Controller::ShadowRadius,
        (Owner::Light, 100) => Controller::VerticalDisplacement,
        (Owner::Light, 140) => Controller::Multiplier,
        (Owner::Emitter, _) => return of_emitter(id).or_else(|| of_middle_stop(id, numbering)),
        _ => return None,
    })
}

fn of_emitter(id: i32) -> Option<Controller> {
    Some(match id {
        80 => Controller::AlphaEnd,
        84 => Controller::AlphaStart,
        88 => Controller::Birthrate,
        92 => Controller::BounceCo,
        96 => Controller::ColorEnd,
        108 => Controller::ColorStart,
        120 => Controller::CombineTime,
        124 => Controller::Drag,
        128 => Controller::Fps,
        132 => Controller::FrameEnd,
        136 => Controller::FrameStart,
        140 => Controller::Grav,
        144 => Controller::LifeExp,
        148 => Controller::Mass,
        152 => Controller::P2pBezier2,
        156 => Controller::P2pBezier3,
        160 => Controller::ParticleRot,
        164 => Controller::RandVel,
        168 => Controller::SizeStart,
        172 => Controller::SizeEnd,
        176 => Controller::SizeStartY,
        180 => Controller::SizeEndY,
        184 => Controller::Spread,
        188 => Controller::Threshold,
        192 => Controller::Velocity,
        196 => Controller::XSize,
        200 => Controller::YSize,
        204 => Controller::BlurLength,
        208 => Controller::LightningDelay,
        212 => Controller::LightningRadius,
        216 => Controller::LightningScale,
        220 => Controller::LightningSubDiv,
        228 => Controller::Detonate,
        _ => return None,
    })
}

fn of_middle_stop(id: i32, numbering: Numbering) -> Option<Controller> {
    use Numbering::{Game, Nwnmdlcomp};
    Some(match (numbering, id) {
        (Game, 448) | (Nwnmdlcomp, 464) => Controller::AlphaMid,
        (Game, 452) | (Nwnmdlcomp, 468) => Controller::ColorMid,
        (Game, 464) | (Nwnmdlcomp, 480) => Controller::PercentStart,
        (Game, 465) | (Nwnmdlcomp, 481) => Controller::PercentMid,
        (Game, 466) | (Nwnmdlcomp, 482) => Controller::PercentEnd,
        (Game, 468) | (Nwnmdlcomp, 484) => Controller::SizeMid,
        (Game, 472) | (Nwnmdlcomp, 488) => Controller::SizeMidY,
        _ => return None,
    })
}
