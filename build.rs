//! Compiles `shaders/` to SPIR-V with shaderc's compiler, `glslc`.
//!
//! `NAME.vert`, `.frag` and `.comp` become `NAME.vert.spv` and so on. `NAME.pass.glsl` defines
//! `effect()`, and becomes both `NAME.frag.spv` and `NAME.comp.spv`. Other files are only included.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

#[path = "src/effects/pass/entry.rs"]
mod entry;

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

const ROOT: &str = "shaders";

fn main() {
    println!("cargo::rerun-if-changed={ROOT}");
    if let Err(error) = compile_all().and_then(|()| link_static_shaderc()) {
        eprintln!("{error}");
        std::process::exit(1);
    }
}

fn compile_all() -> Outcome<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for folder in fs::read_dir(ROOT)? {
        let folder: String = folder?.file_name().to_string_lossy().into_owned();
        fs::create_dir_all(out.join(&folder))?;
        for file in fs::read_dir(Path::new(ROOT).join(&folder))? {
            let name: String = format!("{folder}/{}", file?.file_name().to_string_lossy());
            if let Some(stem) = name.strip_suffix(".pass.glsl") {
                for (extension, source) in ["frag", "comp"].into_iter().zip(entry::both_stages(&name)) {
                    let stage: PathBuf = out.join(format!("{stem}.{extension}"));
                    fs::write(&stage, source)?;
                    compile(&stage, &out.join(format!("{stem}.{extension}.spv")))?;
                }
            } else if [".vert", ".frag", ".comp"].iter().any(|extension| name.ends_with(extension)) {
                compile(&Path::new(ROOT).join(&name), &out.join(format!("{name}.spv")))?;
            }
        }
    }
    Ok(())
}

fn compile(source: &Path, module: &Path) -> Outcome<()> {
    // From SPIR-V 1.6, workgroup sizes compile to LocalSizeId, which a host would have to enable.
    let options = ["--target-env=vulkan1.3", "--target-spv=spv1.5", "-Werror", "-I", ROOT];
    glslc(Command::new("glslc").args(options).arg(source).arg("-o").arg(module)).map(drop)
}

fn glslc(command: &mut Command) -> Outcome<String> {
    let output = command.output().map_err(|error| {
        format!(
            "cannot run glslc ({error}); install the Vulkan SDK or your system's glslc, or run scripts/demo"
        )
    })?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).into());
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Debian 12's shared libshaderc lacks half of glslang, and crashes if given the packaged one, so
/// there the static libraries are linked ahead of it. A build script cannot do that for itself, which
/// is why this one runs `glslc` instead of calling the library.
fn link_static_shaderc() -> Outcome<()> {
    if env::var_os("CARGO_FEATURE_GLSL").is_some()
        && glslc(Command::new("glslc").arg("--version"))?.starts_with("shaderc 2023.2-1")
    {
        let glslang = "SPIRV glslang MachineIndependent OSDependent OGLCompiler GenericCodeGen";
        for library in format!("shaderc_combined {glslang} SPIRV-Tools-opt SPIRV-Tools").split(' ') {
            println!("cargo::rustc-link-lib={library}");
        }
    }
    Ok(())
}
