//! Changes to a running player. One that is refused is taken back, and its message kept for the panel.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use ash::vk;

use super::{Pace, Player};
use crate::{
    Error, Recorder, Retired,
    app::{
        input::Input,
        options::PipelineOptions,
        pipeline::Pipeline,
        play::{Comparison, Edit, rack::Rack},
    },
    effects::{AnyEffect, params::Kind},
    host::Frames,
    scene::Moment,
};

/// How often effects' files are looked at. Polling sees every way in which editors save.
const RELOAD_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(super) struct Changes {
    /// Whether the result is older than the effects.
    stale: bool,
    reset: bool,
    /// What takes back the edits that have not run yet. Only running one shows that its memory can be had.
    undo: Vec<Edit>,
    /// Whether the size, the input or the whole chain has changed since a frame last ran.
    rebuilt: bool,
    /// The user's own effects, while the blurs are compared.
    set_aside: Option<Rack>,
    /// What was taken out of the pipeline between two frames.
    retired: Retired,
    refusal: Option<String>,
    reloaded_at: Option<Instant>,
    /// Why a changed file could not be used, until it can.
    file_error: Option<String>,
    /// The size of the picture's part of the window, if that has changed.
    stage: Option<vk::Extent2D>,
    seen_stage: vk::Extent2D,
    /// Whether the input was chosen in the window, so that its faults do not end the program.
    chosen_input: bool,
}

impl Changes {
    /// Runs the effects, as they are now, on the newest frame.
    pub(super) fn record(
        &mut self,
        recorder: &mut Recorder<'_>,
        pipeline: &mut Pipeline,
        moment: Moment,
    ) -> Result<()> {
        if !self.retired.is_empty() {
            recorder.retired().keep(std::mem::take(&mut self.retired));
        }
        let input = pipeline.chain.input(recorder)?;
        if std::mem::take(&mut self.reset) {
            input.keep_newest();
        }
        pipeline.record_effects(recorder, moment)?;
        (self.stale, self.rebuilt) = (false, false);
        self.undo.clear();
        Ok(())
    }

    pub(super) fn next_reload(&self, pipeline: &Pipeline) -> Option<Instant> {
        let watched: bool = pipeline.chain.effects().any(|(effect, enabled)| enabled && has_file(effect));
        watched.then(|| self.reloaded_at.map_or_else(Instant::now, |last| last + RELOAD_INTERVAL))
    }

    fn rebuild(&mut self) {
        (self.stale, self.rebuilt) = (true, true);
        self.undo.clear();
    }

    fn refuse(&mut self, why: impl Into<anyhow::Error>) {
        self.refusal = Some(format!("{:#}", why.into()));
    }
}

fn has_file(effect: &dyn AnyEffect) -> bool {
    effect.params().iter().any(|param| match param.kind {
        Kind::KeywordOrFile(keywords) => !keywords.contains(&&*param.value),
        kind => kind == Kind::File,
    })
}

impl Player {
    /// The message of the last change that was refused.
    pub(in crate::app::play) fn take_refusal(&mut self) -> Option<String> {
        self.changes.refusal.take()
    }

    /// Why an effect is running with an older version of its file.
    pub(in crate::app::play) fn file_error(&self) -> Option<&str> {
        self.changes.file_error.as_deref().filter(|_| self.changes.next_reload(&self.pipeline).is_some())
    }

    /// Starts the history afresh from the present frame.
    pub(in crate::app::play) fn reset(&mut self) {
        (self.changes.reset, self.changes.stale) = (true, true);
    }

    pub(in crate::app::play) fn edit(&mut self, edit: Edit) {
        let undo: Option<Edit> = match edit.apply(&mut self.pipeline) {
            Ok(undo) => undo,
            Err(refusal) => return self.changes.refuse(refusal),
        };
        self.changes.stale = true;
        match self.pipeline.chain.check(self.pipeline.is_scene()) {
            Ok(()) => self.changes.undo.extend(undo),
            Err(refusal) => {
                self.undo(undo);
                self.changes.refuse(refusal);
            }
        }
    }

    pub(in crate::app::play) fn compare(&mut self, comparison: Comparison) {
        self.changes.rebuild();
        if let Err(refusal) =
            comparison.apply(&mut self.pipeline, &mut self.changes.set_aside, &mut self.changes.retired)
        {
            self.changes.refuse(refusal);
        }
    }

    pub(in crate::app::play) fn move_split(&mut self, position: f64) {
        if let Some(split) = &mut self.pipeline.split {
            (split.position, self.changes.stale) = (position, true);
        }
    }

    /// Says how large the picture's part of the window is. A scene without `--size` fills it.
    pub(in crate::app::play) fn fit(&mut self, stage: vk::Extent2D) {
        if stage != self.changes.seen_stage && stage.width > 0 && stage.height > 0 {
            (self.changes.stage, self.changes.seen_stage) = (Some(stage), stage);
        }
    }

    /// Plays another input through the same effects. If it cannot be opened, the present one goes on.
    pub(in crate::app::play) fn open(&mut self, frames: &mut Frames, input: PathBuf) -> Result<()> {
        let (options, pace, pipeline) = match self.pipeline_for(input) {
            Ok(opened) => opened,
            Err(refusal) => {
                self.changes.refuse(refusal);
                return Ok(());
            }
        };
        let effects = Rack::of(&self.pipeline)?;
        // The old histories are freed before the new ones are made, since both may not fit.
        frames.finish()?;
        let Pipeline { split, rival, .. } = std::mem::replace(&mut self.pipeline, pipeline);
        (self.pipeline.split, self.pipeline.rival) = (split, rival.filter(|_| self.pipeline.is_scene()));
        let effects: Rack =
            self.changes.set_aside.take_if(|_| self.pipeline.rival.is_none()).unwrap_or(effects);
        if let Err(refusal) = effects.install(&mut self.pipeline) {
            self.changes.refuse(refusal);
        }
        (self.options, self.pace, self.clock, self.moment) = (options, pace, None, None);
        (self.first_shown, self.steps, self.dropped, self.ended) = (0, 0, 0, false);
        self.changes.rebuild();
        (self.changes.stage, self.changes.chosen_input) = (Some(self.changes.seen_stage), true);
        Ok(())
    }

    fn pipeline_for(&self, input: PathBuf) -> Result<(PipelineOptions, Pace, Pipeline)> {
        // The corrections were for the last input, but a scene keeps the settings of a scene.
        let mut options =
            PipelineOptions { input, start: 0, matrix: None, range: None, ..self.options.clone() };
        if options.scene()?.is_none() || !self.pipeline.is_scene() {
            (options.size, options.msaa, options.input_fps) = (None, None, None);
        }
        let input = Input::open(&options)?;
        let pace = Pace::of(&options, &input);
        let pipeline = Pipeline::new(&self.gpu, &options, input, Vec::new(), true)?;
        Ok((options, pace, pipeline))
    }

    /// Gives a scene the size of its part of the window. A paused picture is only scaled, so that it stays.
    pub(super) fn follow_window(&mut self, frames: &mut Frames) -> Result<bool> {
        let follows: bool = self.pipeline.is_scene() && self.options.size.is_none();
        let wanted = self.changes.stage.take_if(|_| follows && (!self.paused || self.moment.is_none()));
        let Some(stage) = wanted.filter(|&stage| stage != self.pipeline.frames().extent) else {
            return Ok(false);
        };
        // As in `open`, the old histories go first.
        frames.finish()?;
        match self.pipeline.resize(stage, &mut Retired::default()) {
            Ok(()) => {
                self.changes.rebuild();
                self.restart_clock();
            }
            Err(refusal) => self.changes.refuse(refusal),
        }
        Ok(true)
    }

    /// Reads again the effects' files that have changed. Returns whether there is news of them.
    pub(super) fn reload_files(&mut self) -> bool {
        if self.changes.next_reload(&self.pipeline).is_none_or(|due| due > Instant::now()) {
            return false;
        }
        self.changes.reloaded_at = Some(Instant::now());
        let enabled: Vec<bool> = self.pipeline.chain.effects().map(|(_, enabled)| enabled).collect();
        let before: Option<String> = self.changes.file_error.clone();
        for index in (0..enabled.len()).filter(|&index| enabled[index]) {
            match self.pipeline.chain.effect_mut(index).map(|effect| effect.reload()) {
                Some(Ok(true)) => (self.changes.stale, self.changes.file_error) = (true, None),
                Some(Err(error)) => self.changes.file_error = Some(error.to_string()),
                _ => {}
            }
        }
        self.changes.file_error != before
    }

    /// Runs the present frame again if the effects have changed since. Returns whether it did.
    pub(super) fn redo_if_changed(&mut self, frames: &mut Frames) -> Result<bool> {
        let shown: bool = self.changes.stale && self.pipeline.chain.rings()[0].held() > 0;
        let Some(moment) = self.moment.filter(|_| shown) else { return Ok(false) };
        let ran: Result<()> =
            frames.submit(|recorder, _| self.changes.record(recorder, &mut self.pipeline, moment));
        if let Err(error) = ran {
            self.take_back(frames, error)?;
            return self.redo_if_changed(frames);
        }
        Ok(true)
    }

    /// Undoes the edits that made a frame fail, or bypasses the effects if they turn out not to fit
    /// a new size or input. Any other failure stands.
    pub(super) fn take_back(&mut self, frames: &mut Frames, error: anyhow::Error) -> Result<()> {
        let edits: Vec<Edit> = std::mem::take(&mut self.changes.undo);
        match error.downcast_ref() {
            Some(Error::DeviceLost) => return Err(error),
            _ if !edits.is_empty() => self.undo(edits.into_iter().rev()),
            Some(Error::Limit { .. } | Error::OutOfMemory) if std::mem::take(&mut self.changes.rebuilt) => {
                let (extent, chain) = (self.pipeline.frames().extent, &mut self.pipeline.chain);
                let count: usize = chain.effects().len();
                (0..count).for_each(|index| chain.set_enabled(index, false));
                // This frees their rings, and so the picture too.
                frames.finish()?;
                chain.resize(extent, &mut Retired::default())?;
                self.steps = self.paused.into();
            }
            _ => return Err(error),
        }
        self.changes.refuse(error);
        Ok(())
    }

    /// A damaged input ends the program if the command line named it, and otherwise only stops.
    pub(super) fn lose_input(&mut self, error: anyhow::Error) -> Result<()> {
        if !self.changes.chosen_input || error.is::<Error>() {
            return Err(error);
        }
        self.ended = true;
        self.changes.refuse(error);
        Ok(())
    }

    fn undo(&mut self, edits: impl IntoIterator<Item = Edit>) {
        for edit in edits {
            // Each leads back to effects that have been accepted before.
            let _ = edit.apply(&mut self.pipeline);
        }
    }
}
