//! A device under synchronization validation, for tests of the library.

use afterimage::host::{Gpu, GpuOptions, Instance, InstanceOptions, Validation};

/// Runs `test` on a device of its own, and fails on any message from the layer, leaks included.
pub fn validated<T>(options: GpuOptions<'_>, test: impl FnOnce(&Gpu) -> T) -> T {
    let validation = Validation::default();
    let result = {
        let instance =
            Instance::new(InstanceOptions { validation: Some(validation.clone()), ..Default::default() })
                .unwrap();
        assert!(
            instance.sees_hazards() || std::env::var_os("CI").is_none(),
            "CI needs a newer validation layer"
        );
        test(&Gpu::open(&instance, None, options).unwrap())
    };
    let messages: Vec<String> = validation.take().iter().take(3).map(ToString::to_string).collect();
    assert!(messages.is_empty(), "validation reported:\n{}", messages.join("\n\n"));
    result
}
