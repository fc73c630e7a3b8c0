//! Handing out slabs, and taking them back.

use alloc::vec::Vec;
use core::sync::atomic::AtomicBool;

use super::page::size_class;
use super::{Budget, Claims, Page, Slab, SlabRef};
use crate::{Program, WorldError};

/// All of a world's pages. A page keeps its index and its memory until [`Store::trim`].
#[derive(Default)]
pub(crate) struct Store {
    pub pages: Vec<Page>,
    /// One for each page: clear only while the page waits for its job.
    claimed: Vec<AtomicBool>,
    /// The pages that have memory, sorted, so that finding a slab does not look at them all.
    catalog: Vec<(Kind, usize)>,
}

/// What a page's slabs are good for: a program, one of its pools, and a size class.
type Kind = (usize, usize, usize);

impl Store {
    /// A slab for up to one page's worth of particles, from a new page if need be.
    pub fn take_slab(
        &mut self,
        program: &Program,
        pool: usize,
        owner: u32,
        capacity: usize,
        budget: &mut Budget,
    ) -> Result<SlabRef, WorldError> {
        let class = size_class(capacity);
        let kind = (program.address(), pool, class);
        let first = self.catalog.partition_point(|&(known, _)| known < kind);
        let suitable =
            self.catalog[first..].iter().take_while(|&&(known, _)| known == kind).map(|&(_, index)| index);
        let index = match suitable.clone().find(|&index| self.pages[index].free_slabs > 0) {
            Some(index) => index,
            None => {
                // Each page doubles what there is, so one instance costs little and many share much.
                // When memory is short, unused pages go and the new one holds only what is needed.
                let so_far = suitable.map(|index| self.pages[index].slabs.len()).sum();
                let vacant = || Page::vacant(program.clone(), pool, class);
                let index = self.add_page(vacant(), so_far, budget).or_else(|_| {
                    self.trim(budget);
                    self.add_page(vacant(), 1, budget)
                })?;
                self.catalog
                    .insert(self.catalog.partition_point(|&entry| entry < (kind, index)), (kind, index));
                index
            }
        };
        let page = &mut self.pages[index];
        let slab = page.slabs.iter().take_while(|slab| slab.capacity > 0).count();
        page.slabs[slab] = Slab { owner, capacity: capacity as u16, ..Slab::default() };
        page.free_slabs -= 1;
        Ok(SlabRef { page: index as u32, slab: slab as u16 })
    }

    fn add_page(&mut self, mut page: Page, slabs: usize, budget: &mut Budget) -> Result<usize, WorldError> {
        let index = if self.catalog.len() == self.pages.len() {
            self.pages.len()
        } else {
            self.pages.iter().take_while(|page| !page.slabs.is_empty()).count()
        };
        budget.reserve(&mut self.catalog, index + 1)?;
        budget.reserve(&mut self.pages, index + 1)?;
        budget.reserve(&mut self.claimed, index + 1)?;
        page.allocate(slabs, budget).inspect_err(|_| page.release(budget))?;
        if let Some(vacant) = self.pages.get_mut(index) {
            *vacant = page;
        } else {
            self.pages.push(page);
            self.claimed.push(AtomicBool::new(true));
        }
        Ok(index)
    }

    pub fn give_back(&mut self, slab: SlabRef) {
        *slab.get_mut(&mut self.pages) = Slab::default();
        self.pages[slab.page as usize].free_slabs += 1;
    }

    /// Frees the memory of every page that no instance uses.
    pub fn trim(&mut self, budget: &mut Budget) {
        for page in self.pages.iter_mut().filter(|page| page.free_slabs == page.slabs.len()) {
            page.release(budget);
        }
        self.catalog.retain(|&(_, index)| !self.pages[index].slabs.is_empty());
    }

    pub fn claims(&mut self) -> Claims<'_, Page> {
        Claims::new(&mut self.pages, &mut self.claimed)
    }
}

impl SlabRef {
    #[inline]
    pub fn get(self, pages: &[Page]) -> &Slab {
        &pages[self.page as usize].slabs[usize::from(self.slab)]
    }

    #[inline]
    pub fn get_mut(self, pages: &mut [Page]) -> &mut Slab {
        &mut pages[self.page as usize].slabs[usize::from(self.slab)]
    }
}
