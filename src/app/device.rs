//! Opening the device that the command line asks for.

use std::sync::{Arc, Once};

use anyhow::{Result, bail};
use winit::window::Window;

use crate::{
    host::{Adapter, Gpu, GpuOptions, Instance, InstanceOptions, Message, Validation},
    present::{Surface, Swapchain},
    sync::Trace,
};

/// More reports than this are only counted.
const REPORTS_SHOWN: usize = 5;

/// Which device to use, and how closely to watch it.
#[derive(Clone, Default, clap::Args)]
#[command(next_help_heading = "Device")]
pub(super) struct DeviceOptions {
    /// The device's number, or part of its name [default: discrete, then integrated, then software]
    #[arg(long, value_name = "N|NAME")]
    pub(super) device: Option<String>,

    /// Run under synchronization validation; any message fails the run
    #[arg(long)]
    pub(super) validate: bool,

    /// Print GPU time per pass, frames per second and memory at the end
    #[arg(long)]
    pub(super) stats: bool,

    #[arg(skip)]
    pub(super) trace: Option<Arc<Trace>>,

    /// What the layer reports, with `validate`.
    #[arg(skip)]
    pub(super) messages: Validation,
}

impl DeviceOptions {
    /// An instance for work that needs no display.
    pub(super) fn instance(&self) -> Result<Arc<Instance>> {
        Ok(Instance::new(InstanceOptions { validation: self.validation(), ..Default::default() })?)
    }

    /// A device for work that needs no display.
    pub(super) fn headless(&self) -> Result<Gpu> {
        let instance: Arc<Instance> = self.instance()?;
        Ok(Gpu::new(&instance, self.choose(Adapter::list(&instance)?)?, self.gpu_options())?)
    }

    /// A device that presents to `window`.
    pub(super) fn windowed(&self, window: Arc<Window>) -> Result<Swapchain> {
        let surface = Surface::new(window, self.validation())?;
        let adapter: Adapter = self.choose(surface.adapters()?)?;
        Ok(Swapchain::open(surface, adapter, self.gpu_options())?)
    }

    fn validation(&self) -> Option<Validation> {
        self.validate.then(|| self.messages.clone())
    }

    fn gpu_options(&self) -> GpuOptions<'static> {
        GpuOptions { trace: self.trace.clone(), ..GpuOptions::default() }
    }

    fn choose(&self, adapters: Vec<Adapter>) -> Result<Adapter> {
        let adapter = Adapter::choose(adapters, self.device.as_deref())?;
        if self.device.is_none() && adapter.kind == ash::vk::PhysicalDeviceType::CPU {
            static ANNOUNCED: Once = Once::new();
            ANNOUNCED.call_once(|| {
                log::info!("no GPU can be used, so this runs on the CPU, with {}", adapter.name)
            });
        }
        Ok(adapter)
    }

    /// Fails if validation has reported anything. Ask after the device is gone, so that leaks count.
    pub(super) fn verdict(&self) -> Result<()> {
        let messages: Vec<Message> = self.messages.take();
        if messages.is_empty() {
            return Ok(());
        }
        let shown: String =
            messages.iter().take(REPORTS_SHOWN).map(|message| format!("\n\n{message}")).collect();
        bail!("validation made {} reports:{shown}", messages.len())
    }
}
