//! Running the pipeline in time, and changing it while it runs.

mod changes;

use std::time::{Duration, Instant};

use anyhow::Result;

use super::clock::Clock;
use crate::{
    app::{input::Input, options::PipelineOptions, pipeline::Pipeline, stats::Stats},
    effects::{AnyEffect, Rate},
    host::{Frames, Gpu},
    scene::Moment,
};

/// Frames that are due are run for this long before the window is drawn again.
const TURN: Duration = Duration::from_millis(25);
/// How long the window waits for a frame before it sees to its events.
const PATIENCE: Duration = Duration::from_millis(10);
/// Footage that is more seconds late than this drops frames.
const LATE: f64 = 0.1;
/// A file that is this late cannot be decoded in time, or was minimised. It goes on from where it is.
const HOPELESS: f64 = 1.0;

/// What decides when a frame is due.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// A scene that shows the clock's time whenever the window can take a frame.
    Clock,
    /// A scene at a given rate. Every frame is run, however long that takes.
    Every,
    /// A file, at its own rate.
    File,
    /// A pipe, whose time runs from when it was opened and cannot be stopped.
    Live,
}

pub(super) struct Player {
    gpu: Gpu,
    /// Those that the pipeline was made with.
    pub(super) options: PipelineOptions,
    pub(super) pipeline: Pipeline,
    pub(super) stats: Stats,
    pace: Pace,
    /// `None` until the next frame sets it.
    clock: Option<Clock>,
    /// The newest frame's, once there is one.
    moment: Option<Moment>,
    /// Frames before this one only fill the history, and are run at once.
    first_shown: u64,
    /// How many frames are left of `--frames`.
    remaining: Option<u64>,
    /// How many frames to run although paused.
    steps: u32,
    dropped: u64,
    paused: bool,
    frozen: bool,
    ended: bool,
    /// Whether the next frame does not follow the last one.
    cut: bool,
    changes: changes::Changes,
}

impl Player {
    pub(super) fn new(
        gpu: &Gpu,
        options: PipelineOptions,
        input: Input,
        opened: Instant,
        effects: Vec<Box<dyn AnyEffect>>,
    ) -> Result<Self> {
        let stats = Stats::start();
        // A file loops, so `--frames` does not bound what is read.
        let (remaining, options) = (options.frames, PipelineOptions { frames: None, ..options });
        let pace = Pace::of(&options, &input);
        Ok(Self {
            gpu: gpu.clone(),
            pipeline: Pipeline::new(gpu, &options, input, effects, true)?,
            first_shown: options.start,
            options,
            stats,
            pace,
            clock: (pace == Pace::Live).then(|| Clock::new(opened, 0.0)),
            moment: None,
            remaining,
            steps: 0,
            dropped: 0,
            paused: false,
            frozen: false,
            ended: false,
            cut: false,
            changes: changes::Changes::default(),
        })
    }

    /// The input's name, for people.
    pub(super) fn name(&self) -> String {
        let input = &self.options.input;
        let name = input.file_name().unwrap_or(input.as_os_str()).to_string_lossy();
        if name == "-" { "standard input".to_owned() } else { name.into_owned() }
    }

    /// The time of the frame that is shown.
    pub(super) fn seconds(&self) -> f64 {
        self.moment.map_or(0.0, |moment| moment.time)
    }

    /// Its number, or the nearest one for a scene that follows the clock.
    pub(super) fn frame(&self) -> u64 {
        (self.seconds() * self.rate().per_second()).round() as u64
    }

    /// That frame, or the one that a seek is on its way to.
    pub(super) fn position(&self) -> u64 {
        if self.cut { self.pipeline.position() } else { self.frame() }
    }

    /// How many frames there are to seek among, if that is known.
    pub(super) fn length(&self) -> Option<u64> {
        self.pipeline.video().frames.filter(|_| self.pace == Pace::File)
    }

    pub(super) fn dropped(&self) -> u64 {
        self.dropped
    }

    pub(super) fn is_paused(&self) -> bool {
        self.paused
    }

    pub(super) fn is_frozen(&self) -> bool {
        self.frozen
    }

    /// Whether the input has ended and cannot start again.
    pub(super) fn has_ended(&self) -> bool {
        self.ended
    }

    /// Whether `--frames` has been played, or as much of it as there is.
    pub(super) fn is_finished(&self) -> bool {
        self.remaining.is_some_and(|remaining| remaining == 0 || self.ended)
    }

    pub(super) fn toggle_pause(&mut self) {
        self.paused = !self.paused;
        self.restart_clock();
    }

    pub(super) fn step(&mut self) {
        self.steps += u32::from(self.paused);
        self.paused = true;
    }

    pub(super) fn toggle_freeze(&mut self) {
        self.frozen = !self.frozen;
    }

    /// Goes to `frame` with an empty history, unless the input is a pipe.
    pub(super) fn seek(&mut self, frame: u64) {
        if self.pace != Pace::Live {
            self.pipeline.seek(frame.min(self.length().map_or(u64::MAX, |length| length.saturating_sub(1))));
            (self.first_shown, self.steps, self.cut, self.ended) = (0, self.paused.into(), true, false);
            self.restart_clock();
        }
    }

    pub(super) fn skip(&mut self, seconds: f64) {
        self.seek((self.position() as f64 + seconds * self.rate().per_second()).round() as u64);
    }

    /// When [`advance`](Self::advance) next has something to do.
    pub(super) fn next_due(&self) -> Option<Instant> {
        [self.next_frame_due(), self.changes.next_reload(&self.pipeline)].into_iter().flatten().min()
    }

    /// Runs the frames that are due, or the present one again if the effects have changed. Returns
    /// whether there is something new to show.
    pub(super) fn advance(&mut self, frames: &mut Frames) -> Result<bool> {
        let mut changed: bool = self.reload_files() | self.follow_window(frames)?;
        let started = Instant::now();
        let is_due = |player: &Self| player.next_frame_due().is_some_and(|due| due <= Instant::now());
        if is_due(self) {
            self.catch_up(started)?;
            changed |= self.ended;
        }
        let mut ran: bool = false;
        while is_due(self) && (!ran || started.elapsed() < TURN) {
            match self.pipeline.prepare_within(frames, if ran { Duration::ZERO } else { PATIENCE }) {
                Ok(Some(true)) => self.run_frame(frames)?,
                Ok(Some(false)) => {
                    self.reach_end()?;
                    changed = true;
                    break;
                }
                Ok(None) => break,
                Err(error) => return self.lose_input(error).map(|()| true),
            }
            ran = true;
            if self.pace == Pace::Clock && !self.is_warming_up() {
                break;
            }
        }
        Ok(changed | ran | self.redo_if_changed(frames)?)
    }

    fn rate(&self) -> Rate {
        self.pipeline.video().rate
    }

    fn is_warming_up(&self) -> bool {
        self.pipeline.position() <= self.first_shown && (self.first_shown > 0 || self.moment.is_none())
    }

    fn restart_clock(&mut self) {
        self.clock.take_if(|_| self.pace != Pace::Live);
    }

    fn next_frame_due(&self) -> Option<Instant> {
        if self.ended || self.remaining == Some(0) {
            return None;
        }
        if self.steps > 0 || self.is_warming_up() {
            return Some(Instant::now());
        }
        let seconds: f64 = match self.pace {
            // A display paces a GPU. A software device may have none that does, and would take every core.
            Pace::Clock if self.gpu.context().is_software() => self.seconds() + self.rate().seconds(1),
            Pace::Clock => self.seconds(),
            _ => self.rate().seconds(self.pipeline.position()),
        };
        (!self.paused).then(|| self.clock.map_or_else(Instant::now, |clock| clock.instant_of(seconds)))
    }

    /// Drops the frames that are too late to be worth running, or gives up the lost time.
    fn catch_up(&mut self, started: Instant) -> Result<()> {
        let Some(clock) = self.clock.filter(|_| !self.paused && !self.is_warming_up()) else { return Ok(()) };
        let (now, position): (f64, u64) = (clock.seconds(), self.pipeline.position());
        let lateness: f64 = now - self.rate().seconds(position);
        match self.pace {
            Pace::Clock => {}
            _ if lateness <= LATE => {}
            Pace::Every => self.restart_clock(),
            Pace::File if lateness > HOPELESS => self.restart_clock(),
            Pace::File | Pace::Live => {
                let last: u64 =
                    self.remaining.map_or(u64::MAX, |remaining| position.saturating_add(remaining - 1));
                let wanted: u64 = ((now * self.rate().per_second()) as u64).min(last);
                // A source that is slow rather than ahead of us must not lose frames by being waited for.
                let patience: Duration = PATIENCE.min(Duration::from_secs_f64(self.rate().seconds(1) / 2.0));
                if let Err(error) =
                    self.pipeline.drop_frames(wanted, patience, started + Duration::from_secs_f64(LATE))
                {
                    self.lose_input(error)?;
                }
                let dropped: u64 = self.pipeline.position() - position;
                self.dropped += dropped;
                self.remaining = self.remaining.map(|remaining| remaining.saturating_sub(dropped).max(1));
            }
        }
        Ok(())
    }

    fn run_frame(&mut self, frames: &mut Frames) -> Result<()> {
        let (position, step): (u64, f64) = (self.pipeline.position(), self.rate().seconds(1));
        let previous: Option<f64> = self.moment.filter(|_| !self.cut).map(|moment| moment.time);
        let clock: Option<Clock> = self.clock.filter(|_| !self.paused);
        let time: f64 = match (self.pace, previous) {
            (Pace::Clock, Some(previous)) => clock.map_or(previous + step, Clock::seconds),
            _ => self.rate().seconds(position),
        };
        // The time that really passed, so that a half-life is the same at any refresh rate.
        let moment =
            Moment { time, interval: previous.map_or(step, |previous| time - previous), cut: self.cut };
        let ran: Result<()> = frames.submit(|recorder, submission| {
            let input = self.pipeline.chain.input(recorder)?;
            if self.cut {
                input.reset();
            }
            input.set_frozen(self.frozen);
            self.pipeline.record_input(recorder, submission, moment)?;
            (self.moment, self.cut) = (Some(moment), false);
            self.changes.record(recorder, &mut self.pipeline, moment)
        });
        if let Err(error) = ran {
            return self.take_back(frames, error);
        }
        if position >= self.first_shown {
            self.clock.get_or_insert_with(|| Clock::new(Instant::now(), time));
            self.steps = self.steps.saturating_sub(1);
            self.remaining = self.remaining.map(|remaining| remaining - 1);
            self.stats.count_frame();
        }
        Ok(())
    }

    fn reach_end(&mut self) -> Result<()> {
        let (start, position) = (self.options.start, self.pipeline.position());
        anyhow::ensure!(start == 0 || !self.is_warming_up(), "--start {start} is past the end of the input");
        // A file with no frame from its start on would otherwise loop for ever.
        self.ended = self.pace == Pace::Live || position == start;
        if !self.ended {
            self.seek(start);
        }
        Ok(())
    }
}

impl Pace {
    fn of(options: &PipelineOptions, input: &Input) -> Self {
        match input {
            Input::Footage(reader) if reader.is_pipe() => Self::Live,
            Input::Footage(_) => Self::File,
            Input::Scene(_, video)
                if options.input_fps.is_some() || options.shutter(video.rate).is_some() =>
            {
                Self::Every
            }
            Input::Scene(..) => Self::Clock,
        }
    }
}
