//! The sweeps: over effects, over history lengths, and over frames that nothing was tuned for.

use afterimage::{Alpha, FrameDesc, FrameFormat, Stage, effects};
use anyhow::Result;
use ash::vk::Extent2D;

use crate::{
    bench::Bench,
    case::{Case, Subject},
    plot::{self, Series},
    report::{Report, figure},
};

const LENGTHS: [u32; 8] = [2, 4, 8, 16, 32, 64, 128, 256];
const CHAIN: &str = "motion-blur:frames=16 channel-delay onion-skin";

/// The bytes that each opaque 8-bit pixel has to move: every frame that is read, any state that is
/// read and written, and the result.
const BYTES: &[(&str, u32)] = &[
    ("onion-skin", 4 + 2 * 12 + 4),
    ("motion-blur", 4 * 4 + 4),
    ("motion-blur:frames=16", 2 * 4 + 2 * 8 + 4),
    ("motion-blur:frames=16,weights=gaussian", 16 * 4 + 4),
    ("channel-delay", 3 * 4 + 4),
    ("velocity-blur", 4 + 4 + 4),
    ("echo", 5 * 4 + 4),
    ("echo:rotate=5,zoom=1.05,tint=ff8040/4080ff", 5 * 4 + 4),
    ("echo:twist=10,stretch=1.1,gray=1", 5 * 4 + 4),
    ("motion-extract", 2 * 4 + 4),
    ("motion-edges", 2 * 4 + 4),
    // Two frames, and the present one for its alpha.
    ("time-displace", 3 * 4 + 4),
    ("time-displace:map=radial", 3 * 4 + 4),
    ("median", 5 * 4 + 4),
    ("shader", 2 * 4 + 4),
];

/// Every effect with its defaults, and the other settings that take another path.
pub fn settings() -> Vec<&'static str> {
    let with_variants = |name: &'static str| {
        let variants =
            BYTES.iter().map(|(spec, _)| *spec).filter(move |spec| spec.starts_with(&format!("{name}:")));
        [name].into_iter().chain(variants)
    };
    effects::all().iter().flat_map(|effect| with_variants(effect.name())).collect()
}

pub fn bytes_moved(spec: &str) -> Option<u32> {
    BYTES.iter().find(|(known, _)| *known == spec).map(|(_, bytes)| *bytes)
}

pub fn cell(value: Option<f64>) -> String {
    value.map_or("skipped".to_owned(), figure)
}

fn size_name(Extent2D { width, height }: Extent2D) -> String {
    format!("{width}×{height}")
}

pub fn effects(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let mut headings: Vec<String> = vec!["Effect".to_owned()];
    let mut rows: Vec<Vec<String>> = settings().iter().map(|spec| vec![format!("`{spec}`")]).collect();
    for size in bench.sizes() {
        for stage in [Stage::Compute, Stage::Fragment] {
            headings.push(format!("{}p {stage}", size.height));
            for (row, spec) in rows.iter_mut().zip(settings()) {
                row.push(cell(bench.time(&Case::new(spec, size).in_stage(stage))?));
            }
        }
    }
    let size: Extent2D = bench.largest_size();
    headings.extend([
        format!("{}p compute, on a scene", size.height),
        "Bytes a pixel".to_owned(),
        format!("Share of copy bandwidth, {}p compute", size.height),
    ]);
    for (row, spec) in rows.iter_mut().zip(settings()) {
        let bytes: Option<u32> = bytes_moved(spec);
        let share: Option<f64> =
            bytes.map_or(Ok(None), |bytes| bench.share(&Case::new(spec, size), bytes))?;
        row.push(cell(bench.time(&Case { scene: true, ..Case::new(spec, size) })?));
        row.push(bytes.map(|bytes| bytes.to_string()).unwrap_or_default());
        row.push(share.map(|share| format!("{:.0}%", 100.0 * share)).unwrap_or_default());
    }
    report.table("Every effect, in µs a frame", &headings, &rows);
    Ok(())
}

pub fn history(bench: &mut Bench, report: &mut Report) -> Result<()> {
    type Method = (&'static str, Stage, fn(u32) -> Subject);
    let ours = |frames: u32| Subject::Effects(format!("motion-blur:frames={frames}"));
    let methods: [Method; 5] = [
        ("afterimage, compute", Stage::Compute, ours),
        ("Read N, compute", Stage::Compute, |frames| Subject::Textbook { frames, copies: false }),
        ("Copy and read N, compute", Stage::Compute, |frames| Subject::Textbook { frames, copies: true }),
        ("afterimage, fragment", Stage::Fragment, ours),
        ("Copy and read N, fragment", Stage::Fragment, |frames| Subject::Textbook { frames, copies: true }),
    ];
    let headings: Vec<String> =
        ["Method".to_owned()].into_iter().chain(LENGTHS.map(|length| format!("N = {length}"))).collect();
    for size in bench.sizes() {
        let (mut rows, mut lines): (Vec<Vec<String>>, Vec<Series>) = Default::default();
        for (name, stage, subject) in methods {
            let times: Vec<Option<f64>> = LENGTHS
                .iter()
                .map(|&length| bench.time(&Case::new(subject(length), size).in_stage(stage)))
                .collect::<Result<_>>()?;
            rows.push([name.to_owned()].into_iter().chain(times.iter().copied().map(cell)).collect());
            lines.push((
                name,
                LENGTHS
                    .into_iter()
                    .zip(times)
                    .filter_map(|(length, time)| Some((length.into(), time?)))
                    .collect(),
            ));
        }
        let title: String = format!("The mean of N frames at {}, in µs a frame", size_name(size));
        report.table(&title, &headings, &rows);
        plot::log_lines(
            &report.path(&format!("history-{}p.svg", size.height)),
            &title,
            ["Frames", "µs"],
            &lines,
        )?;
    }
    Ok(())
}

pub fn shapes(bench: &mut Bench, report: &mut Report) -> Result<()> {
    let sizes: &[[u32; 2]] = if bench.gpu.context().is_software() {
        &[[64, 64], [269, 479]]
    } else {
        &[[64, 64], [854, 480], [1080, 1920], [1919, 1079], [7680, 4320]]
    };
    let plain = |&[width, height]: &[u32; 2]| FrameDesc::new(Extent2D { width, height }, FrameFormat::Rgba8);
    let odd: FrameDesc = plain(&sizes[sizes.len().min(4) - 1]);
    let mut kinds: Vec<(String, FrameDesc)> =
        sizes.iter().map(plain).map(|frames| (size_name(frames.extent), frames)).collect();
    kinds.extend(
        [
            ("10-bit", FrameFormat::Rgb10, Alpha::Opaque),
            ("alpha", FrameFormat::Rgba8, Alpha::Straight),
            ("16-bit, alpha", FrameFormat::Rgba16, Alpha::Straight),
        ]
        .map(|(name, format, alpha)| {
            (format!("{}, {name}", size_name(odd.extent)), FrameDesc { format, alpha, ..odd })
        }),
    );

    let lengths = [
        "motion-blur:frames=3",
        "motion-blur:frames=37",
        "motion-blur:frames=1000",
        "motion-blur:frames=37,weights=pyramid",
    ];
    let specs: Vec<&str> =
        effects::all().iter().map(|effect| effect.name()).chain(lengths).chain([CHAIN]).collect();
    let mut rows: Vec<Vec<String>> = specs.iter().map(|spec| vec![format!("`{spec}`")]).collect();
    for (_, frames) in &kinds {
        for (row, &spec) in rows.iter_mut().zip(&specs) {
            // The scenes, which alone have velocities, draw 8 bits.
            let drawable: bool = spec != "velocity-blur" || frames.format == FrameFormat::Rgba8;
            let case = Case { frames: *frames, stage: Stage::Auto, subject: spec.into(), scene: false };
            row.push(if drawable { cell(bench.time(&case)?) } else { String::new() });
        }
    }
    let headings: Vec<&str> =
        ["Effect"].into_iter().chain(kinds.iter().map(|(name, _)| name.as_str())).collect();
    report.table("Other sizes and formats, in µs a frame", &headings, &rows);
    Ok(())
}
