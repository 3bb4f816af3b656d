//! Compiling passes at run time, with the options that build.rs uses.

use shaderc::{CompileOptions, Compiler, EnvVersion, ResolvedInclude, ShaderKind, SpirvVersion, TargetEnv};

use super::{PassShader, entry};
use crate::{Error, Result};

macro_rules! embedded {
    ($($path:literal),*) => { &[$(Source { path: $path, shown_as: $path, text: include_str!(concat!("../../../shaders/", $path)) }),*] };
}

/// What any pass may include.
const INTERFACE: &[Source<'static>] = embedded![
    "pass/history.glsl",
    "pass/curves.glsl",
    "pass/rounding.glsl",
    "pass/fragment.glsl",
    "pass/compute.glsl",
    "effects/feedback.glsl"
];

/// A file of GLSL.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// Its name in `#include`.
    pub(crate) path: &'a str,
    /// Its name in errors.
    pub(crate) shown_as: &'a str,
    pub(crate) text: &'a str,
}

impl PassShader {
    /// Compiles GLSL that is written like the files `shaders/effects/*.pass.glsl`. Errors cite `name`.
    pub fn compile(name: &str, text: &str) -> Result<Self> {
        Self::compile_files(&[Source { path: "pass", shown_as: name, text }])
    }

    /// Compiles the first of `files`, which may include the others.
    pub(crate) fn compile_files(files: &[Source<'_>]) -> Result<Self> {
        let [fragment, compute] = entry::both_stages(files[0].path);
        let stage = |source: &str, kind: ShaderKind| -> shaderc::Result<Vec<u8>> {
            let module = Compiler::new()?.compile_into_spirv(
                source,
                kind,
                "entry point",
                "main",
                Some(&options(files)?),
            )?;
            Ok(module.as_binary_u8().to_vec())
        };
        let both = || {
            Ok(Self {
                fragment: stage(&fragment, ShaderKind::Fragment)?.into(),
                compute: stage(&compute, ShaderKind::Compute)?.into(),
            })
        };
        both().map_err(|error| match error {
            shaderc::Error::CompilationError(_, report) => Error::Compile(report.trim_end().to_owned()),
            other => Error::Compile(other.to_string()),
        })
    }
}

fn options<'a>(files: &'a [Source<'a>]) -> shaderc::Result<CompileOptions<'a>> {
    let mut options = CompileOptions::new()?;
    options.set_target_env(TargetEnv::Vulkan, EnvVersion::Vulkan1_3 as u32);
    options.set_target_spirv(SpirvVersion::V1_5);
    options.set_include_callback(move |wanted, _, _, _| {
        let file = files
            .iter()
            .chain(INTERFACE)
            .find(|file| file.path == wanted)
            .ok_or(format!("there is no {wanted} to include"))?;
        Ok(ResolvedInclude { resolved_name: file.shown_as.to_owned(), content: file.text.to_owned() })
    });
    Ok(options)
}
