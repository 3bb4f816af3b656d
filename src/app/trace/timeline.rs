//! A trace's events, with names in place of handles, so that two runs give the same timeline.

use std::{collections::HashMap, fmt};

use ash::vk::Handle as _;
use serde::Serialize;

use crate::{
    Access,
    app::options::PipelineOptions,
    sync::{Event, Handle, Scope, SemaphoreUse},
};

/// What all three formats show. It is also the JSON.
#[derive(Serialize)]
pub(super) struct Timeline {
    input: String,
    effects: Vec<String>,
    pub(super) frames: Vec<Frame>,
    /// The objects that have had each name, in order.
    #[serde(skip)]
    namesakes: HashMap<String, Vec<u64>>,
}

#[derive(Serialize)]
pub(super) struct Frame {
    pub(super) number: u64,
    pub(super) note: Option<&'static str>,
    pub(super) events: Vec<Step>,
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub(super) enum Step {
    Barrier(Barrier),
    Pass { name: &'static str, binds: Vec<Part> },
    Begin { queue: &'static str },
    Submit { queue: &'static str, waits: Vec<Semaphore>, signals: Vec<Semaphore> },
    HostWait(Semaphore),
    Acquire { image: u32 },
    Present { image: u32 },
}

#[derive(Serialize)]
pub(super) struct Barrier {
    pub(super) name: &'static str,
    pub(super) why: &'static str,
    #[serde(flatten)]
    pub(super) on: Part,
    pub(super) source: End,
    pub(super) destination: End,
    /// The releasing and the acquiring family, if ownership moves.
    pub(super) queue_families: Option<[u32; 2]>,
}

/// A buffer, or some layers of an image.
#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Part {
    pub(super) resource: String,
    /// The first and the last. A buffer has none.
    pub(super) layers: Option<[u32; 2]>,
}

/// One scope of a barrier, as Vulkan is given it.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub(super) struct End {
    stages: String,
    access: String,
    /// A buffer has none.
    pub(super) layout: Option<String>,
}

#[derive(Serialize)]
pub(super) struct Semaphore {
    semaphore: String,
    /// A binary semaphore has none.
    value: Option<u64>,
    stages: String,
}

impl Timeline {
    pub(super) fn new(options: &PipelineOptions) -> Self {
        let (frames, namesakes) = Default::default();
        let input: String = options.input.to_string_lossy().into_owned();
        Self { input, effects: options.effects.clone(), frames, namesakes }
    }

    /// The pipeline, in one line of printable characters.
    pub(super) fn title(&self) -> String {
        let effects: String = self.effects.iter().map(|effect| format!(" -e {effect}")).collect();
        let unprintable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
        format!("{}{effects}", self.input).replace(unprintable, "\u{fffd}")
    }

    pub(super) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.frames.iter().flat_map(|frame| &frame.events)
    }

    pub(super) fn barriers(&self) -> impl Iterator<Item = &Barrier> {
        self.steps().filter_map(|step| if let Step::Barrier(barrier) = step { Some(barrier) } else { None })
    }

    /// Each name once, in the order in which they first appear.
    pub(super) fn barrier_names(&self) -> Vec<&'static str> {
        let mut names: Vec<&str> = Vec::new();
        for barrier in self.barriers() {
            names.extend((!names.contains(&barrier.name)).then_some(barrier.name));
        }
        names
    }

    pub(super) fn add_frame(&mut self, number: u64, note: Option<&'static str>, events: Vec<Event>) {
        let events: Vec<Step> = self.steps_of(events);
        self.frames.push(Frame { number, note, events });
    }

    /// Leaves a frame out, but remembers the names of its objects.
    pub(super) fn skip_frame(&mut self, events: Vec<Event>) {
        self.steps_of(events);
    }

    fn steps_of(&mut self, events: Vec<Event>) -> Vec<Step> {
        let mut steps: Vec<Step> = Vec::new();
        for event in events {
            let step: Step = match event {
                Event::Barrier { name, why, resource, handle, from, to, families } => {
                    Step::Barrier(Barrier {
                        name,
                        why,
                        on: self.part(resource, handle),
                        source: End::of(Access { mask: from.writes(), ..from }, handle),
                        destination: End::of(to, handle),
                        queue_families: families,
                    })
                }
                Event::Pass { name } => Step::Pass { name, binds: Vec::new() },
                Event::Bind { resource, handle } => {
                    let part: Part = self.part(resource, handle);
                    if let Some(Step::Pass { binds, .. }) = steps.last_mut() {
                        binds.extend(binds.iter().all(|bound| *bound != part).then_some(part));
                    }
                    continue;
                }
                Event::Begin { queue } => Step::Begin { queue },
                Event::Submit { queue, waits, signals } => {
                    let [waits, signals] = [waits, signals]
                        .map(|uses| uses.into_iter().map(|used| self.semaphore(used)).collect());
                    Step::Submit { queue, waits, signals }
                }
                Event::HostWait(wait) => Step::HostWait(self.semaphore(wait)),
                Event::Acquire { image } => Step::Acquire { image },
                Event::Present { image } => Step::Present { image },
            };
            steps.push(step);
        }
        steps
    }

    /// Numbers the objects that share a name, from the second on.
    fn unique(&mut self, name: String, object: u64) -> String {
        let known: &mut Vec<u64> = self.namesakes.entry(name.clone()).or_default();
        known.extend((!known.contains(&object)).then_some(object));
        match known.iter().position(|&other| other == object) {
            Some(index @ 1..) => format!("{name} #{}", index + 1),
            _ => name,
        }
    }

    fn part(&mut self, name: String, handle: Handle) -> Part {
        let (object, layers) = match handle {
            Handle::Buffer(buffer) => (buffer.as_raw(), None),
            Handle::Image(image, range) => (
                image.as_raw(),
                Some([range.base_array_layer, range.base_array_layer + range.layer_count - 1]),
            ),
        };
        Part { resource: self.unique(name, object), layers }
    }

    fn semaphore(&mut self, SemaphoreUse { name, semaphore, value, stage }: SemaphoreUse) -> Semaphore {
        let semaphore: String = self.unique(name.to_owned(), semaphore.as_raw());
        Semaphore { semaphore, value: (value > 0).then_some(value), stages: flags(stage) }
    }
}

impl Frame {
    pub(super) fn heading(&self) -> String {
        format!("Frame {}{}", self.number, self.note.map(|note| format!(": {note}")).unwrap_or_default())
    }

    /// Words for the frames between `previous` and this one, if there are any.
    pub(super) fn gap_after(&self, previous: Option<&Self>) -> Option<String> {
        let (first, last) = (previous?.number + 1, self.number.checked_sub(1)?);
        match last.checked_sub(first)? {
            0 => Some(format!("Frame {first} is not shown")),
            _ => Some(format!("Frames {first} to {last} are not shown")),
        }
    }
}

impl Step {
    /// A verb and the rest of a line, for the steps that concern a queue and not a resource.
    pub(super) fn in_words(&self) -> Option<(&'static str, String)> {
        Some(match self {
            Self::Barrier(_) | Self::Pass { .. } => return None,
            Self::Begin { queue } => ("begin", format!("a command buffer for the {queue} queue")),
            Self::Submit { queue, waits, signals } => {
                let waits = waits.iter().map(|wait| format!("; wait for {wait} at {}", wait.stages));
                let signals = signals.iter().map(|signal| format!("; signal {signal}"));
                ("submit", format!("to the {queue} queue{}", waits.chain(signals).collect::<String>()))
            }
            Self::HostWait(wait) => ("wait", format!("on the CPU for {wait}")),
            Self::Acquire { image } => ("acquire", format!("swapchain image {image}")),
            Self::Present { image } => ("present", format!("swapchain image {image}, once it is drawn")),
        })
    }
}

impl Barrier {
    pub(super) fn end(&self, scope: Scope) -> &End {
        if scope == Scope::Source { &self.source } else { &self.destination }
    }

    /// What it changes besides the order: a layout, or an owner.
    pub(super) fn change(&self) -> String {
        let short = |layout: &str| -> String { layout.trim_end_matches("_OPTIMAL").to_owned() };
        match (self.queue_families, &self.source.layout, &self.destination.layout) {
            (Some([from, to]), ..) => format!("queue family {from} → {to}"),
            (_, Some(old), Some(new)) if old != new => format!("{} → {}", short(old), short(new)),
            (_, Some(kept), _) => format!("stays {}", short(kept)),
            _ => String::new(),
        }
    }

    /// What two barriers share if one's explanation serves for both.
    pub(super) fn kind(&self) -> (&str, &End, &End) {
        (self.name, &self.source, &self.destination)
    }
}

impl End {
    fn of(access: Access, handle: Handle) -> Self {
        let layout: Option<String> = matches!(handle, Handle::Image(..)).then(|| flags(access.layout));
        Self { stages: flags(access.stage), access: flags(access.mask), layout }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.stages == NONE
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.stages)?;
        if self.access == NONE { Ok(()) } else { write!(f, " ({})", self.access) }
    }
}

impl fmt::Display for Semaphore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.value {
            Some(value) => write!(f, "{} timeline = {value}", self.semaphore),
            None => write!(f, "“{}”", self.semaphore),
        }
    }
}

const NONE: &str = "NONE";

/// Vulkan's own names, without their prefixes.
fn flags(flags: impl fmt::Debug) -> String {
    Some(format!("{flags:?}")).filter(|names| !names.is_empty()).unwrap_or(NONE.to_owned())
}
