//! What a plan has to tell the host. A job only notes it, and the calling thread makes the events in order.

use alloc::vec::Vec;

use glam::Vec3;

use super::{Agenda, Event, EventKind, Instance, InstanceTable, Origin};
use crate::base::{clamped, in_range};
use crate::compile::Compiled;
use crate::effect::Blast;

#[derive(Clone, Copy)]
pub(crate) struct Notice {
    pub row: u8,
    pub subject: Subject,
    /// How often it has happened in a row.
    pub times: u64,
}

#[derive(Clone, Copy)]
pub(crate) enum Subject {
    /// A cue has raised the signal with this index.
    Signal(u16),
    /// The emitter with this index has set off its blast.
    Blast(u16),
}

impl Agenda {
    /// `first` is where the notice's row keeps the index of its first one.
    pub fn note(&mut self, notice: Notice, first: &mut u32) {
        if !self.noticed.contains(notice.row.into()) {
            self.noticed.insert(notice.row.into());
            *first = self.notices.len() as u32;
        }
        self.notices.push(notice);
    }
}

impl InstanceTable {
    /// Sends the events of a row that has notices.
    pub fn send_notices(&mut self, row: usize, events: &mut Vec<Event>) {
        let (program, instance, mut number) = (self.program.compiled(), &mut self.rows[row], 0);
        let (sender, notices) = (instance.sender(), &self.agenda.notices[instance.first_notice as usize..]);
        for &Notice { subject, times, .. } in
            notices.iter().take_while(|notice| usize::from(notice.row) == row)
        {
            match subject {
                Subject::Signal(signal) => {
                    let (signal, position) = (signal.into(), program.basis.in_world(instance.path.to.origin));
                    instance.outbox.send(events, times, || {
                        number += 1;
                        sender.event(Origin::Cue { signal, number }, position, EventKind::Signal { signal })
                    });
                }
                Subject::Blast(emitter) => {
                    let Some((center, blast)) = instance.blast_of(emitter.into(), program) else { continue };
                    instance.send(
                        events,
                        Origin::Blast { emitter: emitter.into() },
                        center,
                        EventKind::Blast(blast),
                    );
                }
            }
        }
    }
}

impl Instance {
    /// The centre and the size in the world of the blast that an emitter sets off, if it has one.
    pub fn blast_of(&self, emitter: usize, program: &Compiled) -> Option<(Vec3, Blast)> {
        let (emitter, basis) = (&program.emitters[emitter], &program.basis);
        let (mut blast, pose) = (emitter.on_signal.1?, &self.path_of(emitter.node).to);
        blast.radius =
            in_range(blast.radius * pose.mean_scale(program.settings.authored_axes.flat) * basis.scale);
        blast.speed = in_range(blast.speed * basis.scale);
        Some((clamped(basis.in_world(pose.origin)), blast))
    }
}
