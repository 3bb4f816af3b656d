//! Times whole `afterimage render` processes beside FFmpeg's filters on the same file, checks that the
//! pictures agree where they should, and prints a Markdown table.
//!
//! `cargo bench --bench video -- --help` lists the options. The built program also runs by itself.

mod jobs;
mod picture;
mod process;
mod tables;

use std::{
    env,
    fmt::Write as _,
    fs::{self, File},
    io::Write as _,
    path::{Path, PathBuf},
    process::Command,
    thread,
};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use tempfile::TempDir;

use self::{
    jobs::{Job, TAGS, in_linear_light, jobs},
    picture::{body, luma, psnr},
    process::{run, speed},
    tables::Tables,
};

/// The footage claims this rate, so that one file serves every job.
const RATE: u32 = 240;
/// So many frames are drawn, and then repeated.
const DRAWN_FRAMES: u32 = 120;
/// So many input frames are compared.
const COMPARED_FRAMES: u32 = 48;
/// Pictures this close differ only in rounding and in how chroma is resampled.
const SAME_PICTURE_DB: f64 = 48.0;
const ENCODER: &str = "-c:v libx264 -preset veryfast -crf 16";

#[derive(Parser)]
#[command(about = "Times afterimage beside FFmpeg on generated footage")]
struct Options {
    /// The program to time
    #[arg(long, default_value = env!("CARGO_BIN_EXE_afterimage"))]
    afterimage: PathBuf,
    /// FFmpeg. Some peers need a build with zscale and libplacebo
    #[arg(long, default_value = "ffmpeg")]
    ffmpeg: PathBuf,
    /// The footage's size
    #[arg(long, default_value = "1920x1080")]
    size: String,
    /// The Y4M file's frames; the MP4 has half. The defaults need 8 GB of disk and as much free memory
    #[arg(long, default_value_t = 2400, value_parser = clap::value_parser!(u32).range(i64::from(COMPARED_FRAMES)..))]
    frames: u32,
    /// Where to put the footage
    #[arg(long, default_value_os_t = env::temp_dir())]
    scratch: PathBuf,
    /// A file to write the table to as well
    #[arg(long)]
    output: Option<PathBuf>,
    /// Cargo passes this.
    #[arg(long, hide = true)]
    bench: bool,
}

/// One of FFmpeg's ways to do a job.
struct Peer<'a> {
    name: &'static str,
    device: &'static str,
    filters: String,
    share: u32,
    /// The picture of ours that it must equal.
    twin: Option<&'a [u8]>,
}

struct Bench {
    options: Options,
    folder: TempDir,
    tables: Tables,
    disagreements: Vec<String>,
}

impl Bench {
    fn command(&self, program: &Path, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.folder.path());
        command
    }

    fn ffmpeg(&self, arguments: &str) -> Command {
        self.command(&self.options.ffmpeg, &format!("-v error -nostdin -y {arguments}"))
    }

    fn afterimage(&self, arguments: &str) -> Command {
        self.command(&self.options.afterimage, &format!("render --matrix bt709 -y {arguments}"))
    }

    /// FFmpeg on the Y4M file's first frames. `device` holds any options that the filters need.
    fn filter(&self, device: &str, filters: &str, frames: u32) -> Command {
        let seconds: f64 = f64::from(frames) / f64::from(RATE);
        self.ffmpeg(&format!(
            "{device} -t {seconds} -i in.y4m -vf {filters} -fps_mode passthrough -f yuv4mpegpipe -"
        ))
    }

    fn make_footage(&self) -> Result<()> {
        // Muted, so that no colour is clamped, and with grain for the encoder to work on.
        let picture = format!(
            "testsrc2=s={}:r=60,lutyuv=y=24+val*0.8:u=64+val/2:v=64+val/2,gblur=0.8,noise=c0s=4:c0f=t",
            self.options.size
        );
        let retime = format!("settb=1/{RATE},setpts=N -r {RATE} -frames:v {DRAWN_FRAMES}");
        let drawn: Vec<u8> =
            run([self.ffmpeg(&format!("-f lavfi -i {picture} -vf {retime} -f yuv4mpegpipe -"))], true)?;
        let frames: &[u8] = body(&drawn);
        let mut file = File::create(self.folder.path().join("in.y4m"))?;
        file.write_all(&drawn[..drawn.len() - frames.len()])?;
        for frame in
            frames.chunks(frames.len() / DRAWN_FRAMES as usize).cycle().take(self.options.frames as usize)
        {
            file.write_all(frame)?;
        }
        let frames: u32 = self.options.frames / 2;
        run(
            [self.ffmpeg(&format!("-r 60 -i in.y4m -frames:v {frames} -vf {TAGS} {ENCODER} in.mp4"))],
            false,
        )?;
        // Writing back must not go on during the timings.
        Ok(file.sync_all()?)
    }

    fn time_y4m(&mut self, job: &Job) -> Result<()> {
        let all: u32 = self.options.frames;
        let ours: f64 = speed(all, || vec![self.afterimage(&format!("in.y4m {} -o -", job.ours))])?;
        self.tables.row(job.name, "**afterimage**", all, &Ok(ours), None, "");
        let compared: u32 = COMPARED_FRAMES / job.step;
        let [linear, encoded] = ["linear", "encoded"].map(|light| {
            run(
                [self.afterimage(&format!("in.y4m {} --light {light} --frames {compared} -o -", job.ours))],
                true,
            )
        });
        let (linear, encoded) = (luma(&linear?, compared), luma(&encoded?, compared));

        let tmix = |name, filters, share, twin| Peer { name, device: "", filters, share, twin: Some(twin) };
        let mut peers: Vec<Peer> = vec![
            tmix("FFmpeg `tmix`, encoded values", job.theirs.clone(), job.shares[0], &encoded[..]),
            tmix("FFmpeg `tmix`, linear light", in_linear_light(&job.theirs), job.shares[1], &linear[..]),
        ];
        if job.step > 1 {
            peers.push(Peer {
                name: "FFmpeg `libplacebo`, on the GPU",
                device: "-init_hw_device vulkan",
                filters: format!("{TAGS},libplacebo=fps=60:frame_mixer=linear:format=yuv420p"),
                share: 1,
                twin: None,
            });
        }
        let (mut fastest, mut fastest_alike): (Option<f64>, Option<f64>) = (None, None);
        for Peer { name, device, filters, share, twin } in peers {
            let frames: u32 = (all / share).max(COMPARED_FRAMES);
            let picture: Vec<u8> = match run([self.filter(device, &filters, COMPARED_FRAMES)], true) {
                Ok(y4m) => luma(&y4m, compared),
                Err(error) => {
                    self.tables.row(job.name, name, frames, &Err(error), None, "");
                    continue;
                }
            };
            let (to_linear, to_encoded) = (psnr(&picture, &linear), psnr(&picture, &encoded));
            if twin.is_some_and(|twin| psnr(twin, &picture) < SAME_PICTURE_DB) {
                self.disagreements.push(format!("{}, {name}", job.name));
            }
            let theirs = speed(frames, || vec![self.filter(device, &filters, frames)]);
            self.tables.row(
                job.name,
                name,
                frames,
                &theirs,
                Some(ours),
                &format!("{to_linear:.1} / {to_encoded:.1}"),
            );
            let Ok(theirs) = theirs else { continue };
            fastest = Some(theirs.max(fastest.unwrap_or(0.0)));
            if to_linear >= SAME_PICTURE_DB.max(to_encoded) {
                fastest_alike = Some(theirs.max(fastest_alike.unwrap_or(0.0)));
            }
        }
        self.tables.judge(job.name, "the fastest peer", ours, fastest, 2.0);
        self.tables.judge(job.name, "the fastest with the same picture", ours, fastest_alike, 4.0);
        Ok(())
    }

    /// A `PATH` on which `afterimage` finds this FFmpeg and an `ffprobe`, if there is one.
    fn path_with_ffprobe(&self) -> Option<std::ffi::OsString> {
        let ffmpeg: &Path = &self.options.ffmpeg;
        let path = match ffmpeg.is_absolute() {
            true => ffmpeg.parent()?.as_os_str().to_owned(),
            false => env::var_os("PATH")?,
        };
        let probe: Command = self.command(&ffmpeg.with_file_name("ffprobe"), "-version");
        (ffmpeg.file_stem()? == "ffmpeg" && run([probe], false).is_ok()).then_some(path)
    }

    fn time_mp4(&mut self) -> Result<()> {
        let (job, effect, frames) =
            ("MP4 to MP4, mean of 16", "-e motion-blur:frames=16", self.options.frames / 2);
        let path = self.path_with_ffprobe();
        let ours: f64 = speed(frames, || match &path {
            Some(path) => {
                let mut command: Command = self.afterimage(&format!("in.mp4 {effect} -o ours.mp4"));
                command.arg(format!("--encoder-args={ENCODER}")).env("PATH", path);
                vec![command]
            }
            None => vec![
                self.ffmpeg("-i in.mp4 -f yuv4mpegpipe -"),
                self.afterimage(&format!("- {effect} -o -")),
                self.ffmpeg(&format!("-f yuv4mpegpipe -i - {ENCODER} ours.mp4")),
            ],
        })?;
        let name: &str =
            if path.is_some() { "**afterimage**" } else { "**afterimage** between two FFmpeg pipes" };
        self.tables.row(job, name, frames, &Ok(ours), None, "");

        let transcode = |filters: &str| {
            speed(frames, || vec![self.ffmpeg(&format!("-i in.mp4 -vf {filters} {ENCODER} theirs.mp4"))])
        };
        let (plain, blurred) = (transcode("null"), transcode(&in_linear_light("tmix=16")));
        self.tables.row(job, "FFmpeg, no effect", frames, &plain, Some(ours), "");
        self.tables.row(job, "FFmpeg `tmix`, linear light", frames, &blurred, Some(ours), "");
        self.tables.judge(job, "FFmpeg with no effect", ours, plain.ok(), 0.9);
        Ok(())
    }

    fn report(&self) -> Result<String> {
        let version: Vec<u8> = run([self.command(&self.options.ffmpeg, "-version")], true)?;
        let version = String::from_utf8_lossy(&version);
        let devices: Vec<u8> = run([self.command(&self.options.afterimage, "devices")], true)?;
        let mut report = format!(
            "{} yuv420p; {} cores; FFmpeg {}. Whole processes, the fastest of up to three runs. Y4M is read from \
             the page cache and written to the null device; MP4 is encoded with `{ENCODER}`. Slow peers get fewer \
             frames. PSNR is of luma, against our picture in linear light, the default, and with `--light encoded`.\n\n",
            self.options.size,
            thread::available_parallelism()?,
            version.split_whitespace().nth(2).unwrap_or("of unknown version"),
        );
        writeln!(report, "```\n{}\n```\n", String::from_utf8_lossy(&devices).trim_end())?;
        write!(report, "{}", self.tables)?;
        Ok(report)
    }
}

fn main() -> Result<()> {
    let mut options = Options::parse();
    // The commands run in the scratch folder. A bare name is looked up on PATH.
    for program in [&mut options.afterimage, &mut options.ffmpeg] {
        if program.components().count() > 1 {
            *program = std::path::absolute(&program)?;
        }
    }
    let folder = TempDir::new_in(&options.scratch)?;
    let mut bench = Bench { options, folder, tables: Tables::default(), disagreements: Vec::new() };
    bench.make_footage().context("cannot make the footage")?;

    let frames: u32 = bench.options.frames;
    let copy = speed(frames, || vec![bench.filter("", "null", frames)]);
    bench.tables.row("Y4M, no effect", "FFmpeg", frames, &copy, None, "");
    jobs().iter().try_for_each(|job| bench.time_y4m(job))?;
    bench.time_mp4()?;

    let report: String = bench.report()?;
    print!("{report}");
    if let Some(path) = &bench.options.output {
        fs::write(path, report)?;
    }
    ensure!(bench.disagreements.is_empty(), "the pictures disagree: {}", bench.disagreements.join("; "));
    Ok(())
}
