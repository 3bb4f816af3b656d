//! `shader`: the user's own GLSL over the history.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ash::vk;

use super::{
    Effect, Job, Pass, PassShader,
    feedback::Feedback,
    pass::glsl::Source,
    watched_file::{WatchedFile, unusable},
};
use crate::{Error, Result, params, sync::Recorder};

const INTERFACE: &str = include_str!("../../shaders/effects/user.glsl");
const MAX_FILE_BYTES: u64 = 1 << 20;

params! {
    /// Runs a GLSL file that defines `vec4 effect(ivec2 pixel)`, on premultiplied linear light.
    pub struct Shader {
        /// The GLSL file.
        file: PathBuf = PathBuf::new();
        /// How many frames `history` reaches, counting the present one.
        frames: u32 = 8, in 1..=1024;
        /// What `param(0)` gives.
        p0: f64 = 0.0;
        /// What `param(1)` gives.
        p1: f64 = 0.0;
        /// What `param(2)` gives.
        p2: f64 = 0.0;
        /// What `param(3)` gives.
        p3: f64 = 0.0;
        /// What `param(4)` gives.
        p4: f64 = 0.0;
        /// What `param(5)` gives.
        p5: f64 = 0.0;
        /// What `param(6)` gives.
        p6: f64 = 0.0;
        /// What `param(7)` gives.
        p7: f64 = 0.0;
    }
}

/// The compiled file of a [`Shader`], and its last output if it reads that.
#[derive(Default)]
pub struct ShaderState {
    file: WatchedFile,
    running: Option<Compiled>,
    /// Compiled, and waiting for a recorder to retire the one that is running.
    next: Option<Compiled>,
    previous: Feedback,
}

struct Compiled {
    pass: Pass,
    feeds_back: bool,
}

impl Effect for Shader {
    const NAME: &'static str = "shader";
    const SUMMARY: &'static str = "Your own GLSL over the history";
    type State = ShaderState;

    fn start() -> ShaderState {
        ShaderState::default()
    }

    fn adds_colour(&self) -> bool {
        true
    }

    fn history(&self) -> u32 {
        self.frames
    }

    fn memory(&self, state: &ShaderState, _: f64) -> Option<u64> {
        let compiled: Option<&Compiled> = state.next.as_ref().or(state.running.as_ref());
        compiled.filter(|compiled| !compiled.feeds_back).map(|_| u64::from(self.frames - 1))
    }

    fn load(&self, state: &mut ShaderState, again: bool) -> Result<bool> {
        if self.file.as_os_str().is_empty() {
            return Err(no_file());
        }
        let compiled: Option<Compiled> = state.file.load(&self.file, again, || compile(&self.file))?;
        Ok(compiled.map(|compiled| state.next = Some(compiled)).is_some())
    }

    fn record(&self, state: &mut ShaderState, recorder: &mut Recorder<'_>, job: Job<'_>) -> Result<()> {
        #[derive(Clone, Copy, bytemuck::NoUninit)]
        #[repr(C)]
        struct Params {
            values: [f32; 8],
            oldest: u32,
        }
        if let Some(next) = state.next.take() {
            recorder.retired().keep((state.running.replace(next), std::mem::take(&mut state.previous)));
        }
        let Compiled { pass, feeds_back } = state.running.as_mut().ok_or_else(no_file)?;
        let values = [self.p0, self.p1, self.p2, self.p3, self.p4, self.p5, self.p6, self.p7]
            .map(|value| value as f32);
        let params = Params { values, oldest: self.frames - 1 };
        if *feeds_back {
            return state.previous.record(recorder, pass, job, [0; 2], &params);
        }
        pass.prepare(job, [])?.record(recorder, &params, &[]);
        Ok(())
    }
}

fn no_file() -> Error {
    Error::Parameter("shader: name the GLSL file, as in shader:file=mine.glsl".to_owned())
}

/// The global names of `shaders/pass` and `feedback.glsl`, which a user's shader may have for its own.
const OUR_NAMES: &str = "\
    ALPHA CURVE FIRST_FRAME FLOAT_FRAMES FLOAT_TARGET Frames HLG HLG_A HLG_B HLG_C LINEAR_LIGHT NEARLY_ZERO \
    OPAQUE PQ PQ_C1 PQ_C2 PQ_C3 PQ_M1 PQ_M2 PREMULTIPLIED Params Push ROWS SRGB SRGB_TARGET SRGB_TO_10_BITS \
    STRAIGHT TARGET TARGET_MAX_CODE TEXELS_ARE_LINEAR TILE_HEIGHT TILE_WIDTH UNORM_TARGET current_row decode \
    encode encoded encoded_to_target finite frames hlg_decode hlg_encode inside layer_of light \
    light_to_target linear_to_target next_result params place_in_tile pq_decode pq_encode previous_result \
    recall remember ring srgb_decode srgb_decode_10 srgb_encode srgb_encode_10 target texel texel_to_target \
    tile_origin unmultiplied_light whole";

fn compile(path: &Path) -> Result<Compiled> {
    let length: u64 = fs::metadata(path).map_err(|error| unusable(path, error))?.len();
    Error::check_limit(format_args!("bytes in {}", path.display()), length, MAX_FILE_BYTES)?;
    let bytes: Vec<u8> = fs::read(path).map_err(|error| unusable(path, error))?;
    // This follows a byte-order mark, also to UTF-16.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    if text.contains('\0') {
        return Err(unusable(path, "it is not text"));
    }
    // The version is ours to state. Blanking the user's keeps their line numbers.
    let lines = text.lines().map(|line| if line.trim_start().starts_with("#version") { "" } else { line });
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    let user = Source { path: "user", shown_as: &path.display().to_string(), text: &text };

    let for_our_names = |line: fn(&str) -> String| -> String { OUR_NAMES.split(' ').map(line).collect() };
    let hide: String = for_our_names(|name| format!("#undef {name}\n#define {name} afterimage_{name}\n"));
    let free: String = for_our_names(|name| format!("#undef {name}\n"));
    let [hide, free] = [("hide our names", &hide), ("free our names", &free)].map(|(path, text)| Source {
        path,
        shown_as: path,
        text,
    });

    let attempt = |feeds_back: bool| -> Result<Compiled> {
        let define: &str = if feeds_back { "#define FEEDS_BACK\n" } else { "" };
        let interface = Source {
            path: "interface",
            shown_as: "afterimage's interface",
            text: &format!("{define}{INTERFACE}"),
        };
        let shader = PassShader::compile_files(&[interface, user, hide, free])?;
        let bindings = &[vk::DescriptorType::SAMPLED_IMAGE, vk::DescriptorType::STORAGE_IMAGE];
        // SAFETY: the compiler accepted the shader, and the interface declares these bindings.
        let pass = unsafe { Pass::new(Shader::NAME, shader, bindings) };
        Ok(Compiled { pass: pass.with_rows(2), feeds_back })
    };
    // The compiler is the judge of whether `previous` is called: without it, such a shader fails.
    attempt(false).or_else(|_| attempt(true)).map_err(|error| match error {
        Error::Compile(report) if report.contains("'user_effect' : no matching") => {
            unusable(path, "it does not define vec4 effect(ivec2 pixel)")
        }
        other => other,
    })
}
