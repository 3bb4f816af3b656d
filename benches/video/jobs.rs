//! What is timed, in our words and in FFmpeg's.

pub const TAGS: &str = "setparams=colorspace=bt709:color_trc=iec61966-2-1:color_primaries=bt709:range=tv";
const TO_LINEAR: &str = "zscale=t=linear,format=gbrpf32le";
const FROM_LINEAR: &str =
    "zscale=min=gbr:tin=linear:pin=709:rin=pc:p=709:t=iec61966-2-1:m=709:r=tv,format=yuv420p";

/// One thing to do to the Y4M file, in our words and in FFmpeg's.
pub struct Job {
    pub name: &'static str,
    pub ours: String,
    pub theirs: String,
    /// How many input frames make one output frame.
    pub step: u32,
    /// The encoded and the linear peer get the frames divided by these, to keep the run short.
    pub shares: [u32; 2],
}

pub fn jobs() -> [Job; 3] {
    let weights =
        |separator: &str| (1..=16).map(|weight| weight.to_string()).collect::<Vec<_>>().join(separator);
    [
        Job {
            name: "Y4M, mean of 16",
            ours: "-e motion-blur:frames=16".into(),
            theirs: "tmix=16".into(),
            step: 1,
            shares: [1, 1],
        },
        Job {
            name: "Y4M, 16 weighted",
            ours: format!("-e motion-blur:weights={}", weights("/")),
            theirs: format!("tmix=16:weights={}", weights("|")),
            step: 1,
            shares: [2, 6],
        },
        Job {
            name: "Y4M, 240 to 60 fps",
            ours: "--fps 60".into(),
            theirs: "tmix=4,trim=start_frame=3,framestep=4".into(),
            step: 4,
            shares: [1, 1],
        },
    ]
}

pub fn in_linear_light(filters: &str) -> String {
    format!("{TAGS},{TO_LINEAR},{filters},{FROM_LINEAR}")
}
