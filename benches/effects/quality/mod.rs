//! History blur against velocity blur at the same exposure: GPU time, memory and error.
//!
//! Every technique is aimed at the same stretch of time, and compared with the mean of 64 renders
//! spread over it. Those that average past frames show that stretch late, which is their `lag`.
//! PSNR is of sRGB codes, over the part of the frame that has each kind of motion. Times are medians
//! for one output frame in the compute stage, and memory is what is allocated beyond no blur.

mod camera;
mod picture;
mod sheet;

use afterimage::{effects::BlurMethod, host::Gpu, scene::SceneKind};
use ash::vk;
use serde_json::{Value, json};

use self::{
    camera::{Camera, Cost, Technique},
    picture::Picture,
    sheet::Sheet,
};
use crate::{
    bench::Bench,
    report::{Report, figure},
};

/// Exposures, in frame intervals at 60 frames a second.
const EXPOSURES: [u32; 3] = [1, 4, 8];
const REFERENCE_RENDERS: u32 = 64;
/// The middles of the exposures, in seconds. At each, the crossing objects overlap. The sheet shows the first.
const INSTANTS: [f64; 3] = [0.02, 0.47, 0.92];
const SCENES: [SceneKind; 2] = [SceneKind::Arena, SceneKind::Flyby];

/// A kind of motion, and where to find it. Positions are fractions of a 16:9 frame.
struct Case {
    name: &'static str,
    scene: SceneKind,
    /// The left, top, right and bottom of the part that is measured.
    region: [f64; 4],
    /// The middle of the sheet's crop.
    crop: [f64; 2],
}

const CASES: [Case; 5] = [
    Case { name: "slow", scene: SceneKind::Arena, region: [0.22, 0.62, 0.48, 0.90], crop: [0.31, 0.76] },
    Case { name: "fast", scene: SceneKind::Arena, region: [0.34, 0.20, 0.68, 0.56], crop: [0.52, 0.42] },
    Case { name: "spinning", scene: SceneKind::Arena, region: [0.04, 0.09, 0.32, 0.56], crop: [0.22, 0.25] },
    Case { name: "crossing", scene: SceneKind::Arena, region: [0.73, 0.25, 0.97, 0.66], crop: [0.83, 0.46] },
    Case { name: "moving camera", scene: SceneKind::Flyby, region: [0.0, 0.0, 1.0, 1.0], crop: [0.26, 0.42] },
];

struct Row {
    exposure: u32,
    technique: Technique,
    /// On each of [`SCENES`].
    costs: [Cost; 2],
    /// For each of [`CASES`], over all of [`INSTANTS`].
    mean_square_errors: [f64; 5],
}

pub fn section(bench: &mut Bench, report: &mut Report) -> anyhow::Result<()> {
    let (width, height) = if bench.gpu.context().is_software() { (640, 360) } else { (1920, 1080) };
    let costs = [
        "Technique",
        "Scene µs",
        "Writing velocity µs",
        "Blur µs",
        "Blur on flyby µs",
        "Extra MiB",
        "Lag in frames",
    ];
    let headings: Vec<String> =
        costs.map(String::from).into_iter().chain(CASES.map(|case| format!("PSNR, {}", case.name))).collect();
    let mut json: Vec<Value> = Vec::new();
    for exposure in EXPOSURES {
        let (rows, sheet) = measure(&bench.gpu, vk::Extent2D { width, height }, exposure)?;
        let title: String =
            format!("Which blur: an exposure of {exposure}/60 s, on scene:arena at {width}x{height}");
        let cells: Vec<Vec<String>> = rows.iter().map(|row| row.cells(&rows[0])).collect();
        report.table(&title, &headings, &cells);
        json.extend(rows.iter().map(|row| row.json(&rows[0])));
        sheet.save(&report.path(&format!("crops-{exposure}.png")))?;
    }
    report.data("quality", json!({ "width": width, "height": height, "rows": json }));
    Ok(())
}

/// No blur comes first, because the others' costs are given against it.
fn techniques(exposure: u32) -> impl Iterator<Item = Technique> {
    let velocity = [BlurMethod::Simple, BlurMethod::Tiles].map(Technique::Velocity);
    let history = (exposure > 1).then_some(Technique::History);
    let sub_frames = [2, 4, 8, 16].into_iter().filter(move |count| count * exposure <= 16);
    [Technique::NoBlur].into_iter().chain(velocity).chain(history).chain(sub_frames.map(Technique::SubFrames))
}

fn measure(gpu: &Gpu, extent: vk::Extent2D, exposure: u32) -> afterimage::Result<(Vec<Row>, Sheet)> {
    let unmeasured =
        |technique| Row { exposure, technique, costs: Default::default(), mean_square_errors: [0.0; 5] };
    let mut rows: Vec<Row> = techniques(exposure).map(unmeasured).collect();
    let mut sheet = Sheet::new(1 + rows.len(), CASES.len());
    for (scene_index, scene) in SCENES.into_iter().enumerate() {
        let cases = || CASES.iter().enumerate().filter(|(_, case)| case.scene == scene);
        let mut film = |technique: Technique, column: usize| -> afterimage::Result<(Camera, Vec<Picture>)> {
            let mut camera = Camera::new(gpu, scene, extent, technique, exposure)?;
            let pictures: Vec<Picture> =
                INSTANTS.iter().map(|&time| camera.shoot(time)).collect::<Result<_, _>>()?;
            let title: String = if column == 0 {
                format!("mean of {REFERENCE_RENDERS} renders")
            } else {
                technique.label(exposure)
            };
            for (line, case) in cases() {
                sheet.add([column, line], &pictures[0], case.crop, [&title, case.name]);
            }
            Ok((camera, pictures))
        };
        let (_, references) = film(Technique::SubFrames(REFERENCE_RENDERS / exposure), 0)?;
        for (index, row) in rows.iter_mut().enumerate() {
            let (mut camera, pictures) = film(row.technique, 1 + index)?;
            row.costs[scene_index] = camera.cost()?;
            for (line, case) in cases() {
                let errors = pictures
                    .iter()
                    .zip(&references)
                    .map(|(got, truth)| got.mean_square_error(truth, case.region));
                row.mean_square_errors[line] = errors.sum::<f64>() / INSTANTS.len() as f64;
            }
        }
    }
    Ok((rows, sheet))
}

impl Row {
    fn psnr(&self) -> [f64; 5] {
        self.mean_square_errors.map(|error| 10.0 * (255.0 * 255.0 / error).log10())
    }

    /// The arena's time without velocity, and what writing velocity adds to it.
    fn scene_micros(&self, no_blur: &Self) -> [f64; 2] {
        let (own, plain) = (self.costs[0].scene_micros, no_blur.costs[0].scene_micros);
        if matches!(self.technique, Technique::Velocity(_)) { [plain, own - plain] } else { [own, 0.0] }
    }

    fn extra_mebibytes(&self, no_blur: &Self) -> f64 {
        (self.costs[0].bytes as f64 - no_blur.costs[0].bytes as f64) / f64::from(1 << 20)
    }

    fn cells(&self, no_blur: &Self) -> Vec<String> {
        let times = self.scene_micros(no_blur).into_iter().chain(self.costs.map(|cost| cost.blur_micros));
        let rest =
            [self.extra_mebibytes(no_blur), self.technique.lag(self.exposure)].into_iter().chain(self.psnr());
        [self.technique.label(self.exposure)].into_iter().chain(times.chain(rest).map(figure)).collect()
    }

    fn json(&self, no_blur: &Self) -> Value {
        let [scene, velocity] = self.scene_micros(no_blur);
        let psnr = CASES.iter().zip(self.psnr()).map(|(case, decibels)| (case.name, decibels));
        json!({
            "exposure_frames": self.exposure,
            "technique": self.technique.label(self.exposure),
            "scene_us": scene,
            "writing_velocity_us": velocity,
            "blur_us": { "arena": self.costs[0].blur_micros, "flyby": self.costs[1].blur_micros },
            "extra_mib": self.extra_mebibytes(no_blur),
            "lag_frames": self.technique.lag(self.exposure),
            "psnr_db": Value::from_iter(psnr),
        })
    }
}
