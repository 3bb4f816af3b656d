//! Effects in a row, each drawing straight into the next one's history.

use ash::vk;

use super::{AnyEffect, Effect, Frame, Job, Output, Pass, built_in};
use crate::{
    Error, Result,
    gpu::Context,
    history::{FrameDesc, Ring, Stamp},
    sync::{Recorder, Retired},
};

/// The most effects that a chain may have.
pub const MAX_EFFECTS: usize = 16;

/// Any number of effects, and the rings that they read. With none, frames pass through.
///
/// For each frame, write to [`input`](Self::input) and then call [`record`](Self::record).
pub struct Chain {
    links: Vec<Link>,
    /// Ring `i` feeds link `i`. The first is always there; the others follow the links in `fit`.
    rings: Vec<Ring>,
    removed: Vec<Link>,
    copy: Pass,
    recorded: Option<Stamp>,
}

struct Link {
    effect: Box<dyn AnyEffect>,
    enabled: bool,
    /// Whether its history is to be cut to the present frame when it next runs.
    afresh: bool,
}

impl Chain {
    /// A chain with no effects, for such frames.
    pub fn new(context: &Context, frames: FrameDesc) -> Result<Self> {
        Ok(Self {
            links: Vec::new(),
            rings: vec![Ring::new(context, "ring", frames, 1)?],
            removed: Vec::new(),
            copy: built_in!("copy", "effects/copy").on_encoded_values().with_rows(2),
            recorded: None,
        })
    }

    /// Appends an effect: a struct of parameters, or the result of [`parse`](super::parse).
    pub fn add(&mut self, effect: impl Into<Box<dyn AnyEffect>>) -> Result<()> {
        Error::check_limit("effects in a chain", self.links.len() as u64 + 1, MAX_EFFECTS as u64)?;
        self.links.push(Link { effect: effect.into(), enabled: true, afresh: true });
        Ok(())
    }

    /// Removes an effect. The next recording retires its resources, and the effects after it start afresh.
    ///
    /// # Panics
    /// If there is no such effect.
    pub fn remove(&mut self, index: usize) {
        self.removed.push(self.links.remove(index));
        self.restart_from(index);
    }

    /// Exchanges two effects. They, and the effects after the first of them, start afresh.
    ///
    /// # Panics
    /// If there is no such effect.
    pub fn swap(&mut self, first: usize, second: usize) {
        self.links.swap(first, second);
        self.restart_from(first.min(second));
    }

    /// Bypasses an effect, or lets it start afresh.
    ///
    /// # Panics
    /// If there is no such effect.
    pub fn set_enabled(&mut self, index: usize, enabled: bool) {
        let link: &mut Link = &mut self.links[index];
        link.afresh |= enabled && !link.enabled;
        link.enabled = enabled;
    }

    /// Each effect in order, and whether it is enabled.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = (&(dyn AnyEffect + 'static), bool)> {
        self.links.iter().map(|link| (&*link.effect, link.enabled))
    }

    /// An effect, to change its parameters by name.
    pub fn effect_mut(&mut self, index: usize) -> Option<&mut (dyn AnyEffect + 'static)> {
        self.links.get_mut(index).map(|link| &mut *link.effect)
    }

    /// An effect's typed parameters, if it is an `E`.
    pub fn params_mut<E: Effect>(&mut self, index: usize) -> Option<&mut E> {
        self.effect_mut(index)?.params_mut()
    }

    /// The ring of each effect in order, as of the last recording. The first is the chain's input.
    pub fn rings(&self) -> &[Ring] {
        &self.rings
    }

    /// Whether an enabled effect reads [`Frame::motion`].
    pub fn needs_motion(&self) -> bool {
        self.links.iter().any(|link| link.enabled && link.effect.needs_motion())
    }

    /// How many earlier frames affect a result, or `None` if all of them do. Call
    /// [`check`](Self::check) first, which loads the effects' files.
    pub fn memory(&self, interval: f64) -> Option<u64> {
        let mut enabled = self.links.iter().filter(|link| link.enabled);
        enabled.try_fold(0u64, |total, link| Some(total.saturating_add(link.effect.memory(interval)?)))
    }

    /// Refuses effects that are wrong, do not suit the frames or do not fit the device, before
    /// anything large is allocated.
    pub fn check(&mut self, has_motion: bool) -> Result<()> {
        let frames: FrameDesc = self.rings[0].desc();
        for link in self.links.iter_mut().filter(|link| link.enabled) {
            link.effect.check(frames, has_motion)?;
        }
        self.check_fit(frames)
    }

    /// The ring that takes the next frame, made long enough for the first effect.
    pub fn input(&mut self, recorder: &mut Recorder<'_>) -> Result<&mut Ring> {
        self.check(true)?;
        self.fit(recorder)?;
        Ok(&mut self.rings[0])
    }

    /// Runs the effects on the input's newest frame. If no frame was added since the last call, the
    /// same frame is redone, with the parameters as they are now.
    pub fn record<'a>(
        &mut self,
        recorder: &mut Recorder<'_>,
        frame: &Frame<'_>,
        output: impl Into<Output<'a>>,
    ) -> Result<()> {
        let mut output: Output<'_> = output.into();
        self.check(frame.motion.is_some())?;
        Job { input: &self.rings[0], output: output.reborrow(), frame }.check()?;
        self.fit(recorder)?;
        frame.borrow_motion(recorder, |recorder, frame| self.run(recorder, frame, output))
    }

    fn run(&mut self, recorder: &mut Recorder<'_>, frame: &Frame<'_>, mut output: Output<'_>) -> Result<()> {
        let now: Stamp = self.rings[0].stamp();
        let same_run: Option<Stamp> = self.recorded.filter(|earlier| earlier.run == now.run);
        for ring in &mut self.rings[1..] {
            ring.set_frozen(same_run.is_some_and(|earlier| earlier.frames == now.frames));
            if same_run.is_none() {
                ring.reset();
            }
        }
        for index in 0..self.rings.len() {
            let (earlier, later) = self.rings.split_at_mut(index + 1);
            let link: Option<&mut Link> = self.links.get_mut(index).filter(|link| link.enabled);
            let input: &mut Ring = &mut earlier[index];
            let output: Output<'_> = later.first_mut().map_or(output.reborrow(), Output::Ring);
            match link {
                Some(link) => {
                    if std::mem::take(&mut link.afresh) {
                        input.keep_newest();
                    }
                    link.effect.record(recorder, Job { input, output, frame })?;
                }
                None => self.copy.prepare(Job { input, output, frame }, [])?.record(recorder, &0u32, &[]),
            }
        }
        self.recorded = Some(self.rings[0].stamp());
        Ok(())
    }

    /// Forgets every frame, as after a cut or a seek.
    pub fn reset(&mut self) {
        self.rings.iter_mut().for_each(Ring::reset);
    }

    /// Changes the size of the frames, and resets. The old images go to `retired`.
    pub fn resize(&mut self, extent: vk::Extent2D, retired: &mut Retired) -> Result<()> {
        let frames = FrameDesc { extent, ..self.rings[0].desc() };
        self.check_fit(frames)?;
        // The rings grow to their lengths with the next frame, when the old ones may already be free.
        let input = Ring::new(self.rings[0].context(), self.rings[0].image().name(), frames, 1)?;
        retired.keep(std::mem::replace(&mut self.rings, vec![input]));
        Ok(())
    }

    fn restart_from(&mut self, index: usize) {
        self.links[index..].iter_mut().for_each(|link| link.afresh = true);
    }

    /// A bypassed effect's parameters are not checked, so it keeps whatever ring it has.
    fn wanted_length(&self, index: usize) -> u32 {
        let present: u32 = self.rings.get(index).map_or(1, Ring::length);
        let needed: u32 = match self.links.get(index) {
            Some(link) if link.enabled => link.effect.history(),
            Some(_) => present,
            None => 1,
        };
        // Shrinking copies the ring, so it waits until it frees half.
        if needed > present || needed <= present / 2 { needed } else { present }
    }

    fn check_fit(&self, frames: FrameDesc) -> Result<()> {
        let context: &Context = self.rings[0].context();
        let mut total: u64 = 0;
        for index in 0..self.links.len().max(1) {
            let length: u32 = self.wanted_length(index);
            if self.rings.get(index).is_none_or(|ring| (ring.length(), ring.desc()) != (length, frames)) {
                Ring::image_desc(context, "ring", frames, length)?;
            }
            total += u64::from(length) * frames.bytes();
        }
        context.check_memory("chain's rings", total)
    }

    /// Gives each effect a ring of the length that it needs.
    fn fit(&mut self, recorder: &mut Recorder<'_>) -> Result<()> {
        let count: usize = self.links.len().max(1);
        self.removed.drain(..).for_each(|link| recorder.retired().keep(link));
        self.rings.drain(count.min(self.rings.len())..).for_each(|ring| recorder.retired().keep(ring));
        for index in 0..count {
            let length: u32 = self.wanted_length(index);
            if let Some(ring) = self.rings.get_mut(index) {
                ring.set_length(recorder, length)?;
            } else {
                let input: &Ring = &self.rings[0];
                self.rings.push(Ring::new(
                    input.context(),
                    &format!("ring {}", index + 1),
                    input.desc(),
                    length,
                )?);
            }
        }
        Ok(())
    }
}
