//! The project's speed targets. The times and the shares of bandwidth are set for an H100 at 3840×2160,
//! so a software device gets only the other rows.

use afterimage::{Alpha, Ring, Stage};
use anyhow::Result;
use ash::vk::Extent2D;

use crate::{
    bench::{Bench, Measured},
    case::{Case, Subject},
    report::{Report, figure},
    tables::{bytes_moved, settings},
};

#[derive(Clone, Copy)]
enum Bound {
    AtMost(f64),
    AtLeast(f64),
}

#[derive(Default)]
struct Rows(Vec<Vec<String>>);

impl Rows {
    fn add(&mut self, what: &str, bound: Bound, unit: &str, result: Option<f64>, peer: Option<f64>) {
        let (target, met): (String, Option<bool>) = match bound {
            Bound::AtMost(most) => (format!("≤ {most}{unit}"), result.map(|result| result <= most)),
            Bound::AtLeast(least) => (format!("≥ {least}{unit}"), result.map(|result| result >= least)),
        };
        let verdict: &str = met.map_or("skipped", |met| if met { "met" } else { "**miss**" });
        let [result, peer] = [(result, unit), (peer, " µs")]
            .map(|(value, unit)| value.map(|value| figure(value) + unit).unwrap_or_default());
        self.0.push(vec![what.to_owned(), target, result, peer, verdict.to_owned()]);
    }

    fn time(&mut self, bench: &mut Bench, what: &str, case: &Case, most: f64) -> Result<()> {
        if !bench.gpu.context().is_software() {
            self.add(what, Bound::AtMost(most), " µs", bench.time(case)?, None);
        }
        Ok(())
    }

    fn speed_up(&mut self, bench: &mut Bench, what: &str, [ours, peer]: [Case; 2], least: f64) -> Result<()> {
        let (ours, peer) = (bench.time(&ours)?, bench.time(&peer)?);
        self.add(what, Bound::AtLeast(least), "×", ours.zip(peer).map(|(ours, peer)| peer / ours), peer);
        Ok(())
    }
}

pub fn section(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let size = bench.largest_size();
    let blur = |frames: u32| Case::new(format!("motion-blur:frames={frames}").as_str(), size);
    let mut rows = Rows::default();

    // A tenth of the memory is left for the footage and the sums.
    let (context, frames) = (bench.gpu.context(), blur(1).frames);
    let longest: u32 =
        Ring::longest(context, frames).min((context.memory_size() * 9 / 10 / frames.bytes()) as u32);
    let packed: u32 = longest.min(512);
    for frames in [8, packed] {
        rows.time(bench, &format!("`motion-blur`, {frames} equal frames"), &blur(frames), 110.0)?;
    }
    let growth: Option<f64> =
        bench.time(&blur(packed))?.zip(bench.time(&blur(8))?).map(|(long, short)| long / short);
    rows.add(&format!("{packed} frames against 8"), Bound::AtMost(1.2), "×", growth, None);
    let mut with_alpha: Case = blur(64);
    with_alpha.frames.alpha = Alpha::Straight;
    rows.time(bench, "`motion-blur`, 64 equal frames with alpha", &with_alpha, 160.0)?;
    rows.time(bench, "`motion-blur`, 1024 equal frames", &blur(1024), 160.0)?;
    for (stage, frames, least) in [
        (Stage::Compute, 16, 2.0),
        (Stage::Compute, 64, 8.0),
        (Stage::Fragment, 4, 1.0),
        (Stage::Fragment, 16, 2.0),
        (Stage::Fragment, 64, 2.0),
    ] {
        let copies: bool = stage == Stage::Fragment;
        let what: String = format!(
            "Against {}reading {frames} frames, {stage} stage",
            if copies { "a copy and " } else { "" }
        );
        let cases: [Case; 2] = [blur(frames), Case::new(Subject::Textbook { frames, copies }, size)];
        rows.speed_up(bench, &what, cases.map(|case| case.in_stage(stage)), least)?;
    }
    let timed = [
        ("motion-blur:frames=16,weights=gaussian", 280.0),
        ("onion-skin", 140.0),
        ("channel-delay", 70.0),
        ("velocity-blur", 300.0),
    ];
    for (spec, most) in timed {
        rows.time(bench, &format!("`{spec}`"), &Case::new(spec, size), most)?;
    }
    let velocity: [Case; 2] =
        [Case::new("velocity-blur", size), Case::new(Subject::VelocityOnEveryPixel, size)];
    rows.speed_up(bench, "`velocity-blur` against filtering every pixel", velocity, 2.0)?;

    let exempt = |spec: &str| {
        ["motion-blur", "onion-skin", "channel-delay", "velocity-blur", "median", "shader"]
            .iter()
            .any(|name| spec.starts_with(name))
    };
    let on_gpu: bool = !bench.gpu.context().is_software();
    for spec in settings().into_iter().filter(|spec| on_gpu && !exempt(spec)) {
        let share: Option<f64> =
            bytes_moved(spec).map_or(Ok(None), |bytes| bench.share(&Case::new(spec, size), bytes))?;
        rows.add(
            &format!("`{spec}`, share of copy bandwidth"),
            Bound::AtLeast(70.0),
            "%",
            share.map(|share| 100.0 * share),
            None,
        );
    }

    let [mut auto, mut recording, mut busy_recording, mut state] = [0.0f64; 4];
    for spec in settings() {
        let case = Case::new(spec, size);
        let [Some(compute), Some(fragment)]: [Option<Measured>; 2] =
            [bench.measure(&case)?, bench.measure(&case.in_stage(Stage::Fragment))?]
        else {
            continue;
        };
        let [chosen, first, second] =
            bench.race([Stage::Auto, Stage::Compute, Stage::Fragment].map(|stage| case.in_stage(stage)))?;
        auto = auto.max(chosen / first.min(second));
        recording = recording.max(compute.recording).max(fragment.recording);
        for stage in [Stage::Compute, Stage::Fragment] {
            let tiny = Case::new(spec, Extent2D { width: 64, height: 64 }).in_stage(stage);
            busy_recording = busy_recording.max(bench.measure(&tiny)?.map_or(0.0, |tiny| tiny.recording));
        }
        state = state.max(compute.state_bytes as f64 / f64::from(size.width * size.height));
    }
    rows.add(
        "`--stage auto` against the faster stage, worst effect",
        Bound::AtMost(1.1),
        "×",
        Some(auto),
        None,
    );
    rows.add("CPU time to record a frame, worst effect", Bound::AtMost(20.0), " µs", Some(recording), None);
    // The commands are the same, but the thread does not sleep between frames while the GPU works.
    rows.add("The same at 64×64", Bound::AtMost(20.0), " µs", Some(busy_recording), None);
    rows.add("Memory a pixel beyond the ring, worst effect", Bound::AtMost(32.0), " B", Some(state), None);

    let title: String = format!("Targets, at {}×{}", size.width, size.height);
    report.table(&title, &["What", "Target", "Result", "Peer", ""], &rows.0);
    Ok(())
}
