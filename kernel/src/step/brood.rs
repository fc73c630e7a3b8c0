//! Cuts a page's orders into blocks of newborns that can be made alike.

use core::ops::Range;

use super::order::{Cause, Order};
use crate::storage::LANES;

/// The next block's worth of births. They all come from one emitter.
#[derive(Clone, Copy)]
pub(super) struct Brood<'a> {
    /// From the first that has a birth in this brood.
    pub orders: &'a [Order],
    /// Births of that first order that were in earlier broods.
    done: usize,
    pub lanes: usize,
}

/// One order's part of a brood.
pub(super) struct Litter<'a> {
    pub order: &'a Order,
    /// The number of its first birth within the order.
    pub first: usize,
    pub lanes: Range<usize>,
}

impl<'a> Brood<'a> {
    /// Before the first births.
    pub fn new(orders: &'a [Order]) -> Self {
        Self { orders, done: 0, lanes: 0 }
    }

    /// Moves on to the following births, at most `most` of them. False when there are none.
    pub fn advance(&mut self, most: usize) -> bool {
        self.done += self.lanes;
        while let [order, rest @ ..] = self.orders
            && self.done >= usize::from(order.count)
        {
            (self.orders, self.done) = (rest, self.done - usize::from(order.count));
        }
        let Some(first) = self.orders.first() else { return false };
        let mut available = 0;
        for order in self
            .orders
            .iter()
            .take_while(|order| order.emitter == first.emitter && Kind::of(order) == Kind::of(first))
        {
            available += usize::from(order.count);
            if available >= self.done + most {
                break;
            }
        }
        self.lanes = most.min(available - self.done);
        true
    }

    #[inline(always)]
    pub fn litters(self) -> impl Iterator<Item = Litter<'a>> {
        let (mut first, mut lane) = (self.done, 0);
        self.orders.iter().map_while(move |order| {
            let lanes = lane..self.lanes.min(lane + usize::from(order.count) - first);
            lane = lanes.end;
            (!lanes.is_empty()).then_some(Litter { order, first: core::mem::take(&mut first), lanes })
        })
    }

    pub fn vectors(self) -> Range<usize> {
        0..self.lanes.div_ceil(LANES)
    }
}

/// What sets some births apart, besides their emitter.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// They fly for the rest of the sub-step, in 2 to the power of `halvings` parts.
    Launched {
        halvings: u8,
    },
    /// They stay where they are born.
    TopUp {
        staggered: bool,
    },
    Moved,
}

impl Kind {
    #[inline(always)]
    pub fn of(order: &Order) -> Self {
        match order.cause {
            Cause::TopUp { staggered } => Self::TopUp { staggered },
            Cause::Move { .. } => Self::Moved,
            Cause::Carried(carried) => Self::Launched { halvings: carried.halvings },
            _ => Self::Launched { halvings: 0 },
        }
    }
}
