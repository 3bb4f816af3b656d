//! A device, its queues and its allocator.

use std::{
    ffi::{CStr, c_char},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use ash::{ext, khr, vk};
use gpu_allocator::{
    AllocationSizes,
    vulkan::{Allocator, AllocatorCreateDesc},
};

use super::{Adapter, Instance};
use crate::{
    Error, Result,
    gpu::{Context, ContextDesc, Requirements},
    sync::Trace,
};

/// What a [`Gpu`] is made with.
#[derive(Default)]
pub struct GpuOptions<'a> {
    /// Where to log barriers, passes and submits.
    pub trace: Option<Arc<Trace>>,
    /// Further device extensions, which the adapter has.
    pub extensions: &'a [&'a CStr],
    /// A further feature structure for them.
    pub features: Option<&'a mut dyn vk::ExtendsDeviceCreateInfo>,
    /// Where there is no transfer queue, copies on the main queue as if it were one, instead of
    /// letting shaders use host memory. It is slower, and is there to test that path.
    pub always_copy: bool,
}

/// A device of our own. It is destroyed when this, and everything made from its context, is gone.
#[derive(Clone)]
pub struct Gpu {
    context: Context,
    instance: Arc<Instance>,
    adapter: Arc<Adapter>,
    main: Queue,
    /// The queues for uploads and for readbacks.
    transfer: Option<[Queue; 2]>,
}

/// A queue that threads may share.
#[derive(Clone)]
pub struct Queue {
    name: &'static str,
    family: u32,
    handle: Arc<Mutex<vk::Queue>>,
}

struct OwnedDevice {
    raw: ash::Device,
    _instance: Arc<Instance>,
}

impl Gpu {
    /// Opens the device that `wanted` names, as [`Adapter::choose`] reads it.
    pub fn open(instance: &Arc<Instance>, wanted: Option<&str>, options: GpuOptions<'_>) -> Result<Self> {
        Self::new(instance, Adapter::choose(Adapter::list(instance)?, wanted)?, options)
    }

    /// Opens one of the instance's adapters.
    pub fn new(instance: &Arc<Instance>, adapter: Adapter, options: GpuOptions<'_>) -> Result<Self> {
        let main_family: u32 = adapter
            .main_family()
            .filter(|_| adapter.lacks.is_none())
            .ok_or_else(|| Error::Unavailable(adapter.to_string()))?;
        // Two, so that an upload need not queue behind a readback that waits for its frame.
        let transfer_queues: Option<(u32, u32)> = adapter
            .transfer_family()
            .map(|family| (family, adapter.families[family as usize].queue_count.min(2)));
        let queues: Vec<vk::DeviceQueueCreateInfo<'_>> = [(main_family, 1)]
            .into_iter()
            .chain(transfer_queues)
            .map(|(family, count)| {
                vk::DeviceQueueCreateInfo::default()
                    .queue_family_index(family)
                    .queue_priorities(&[1.0; 2][..count as usize])
            })
            .collect();

        // A device that offers the portability subset must have it enabled.
        let portability = Some(khr::portability_subset::NAME).filter(|name| adapter.has_extension(name));
        let extensions: Vec<*const c_char> = Requirements::EXTENSIONS
            .iter()
            .chain(options.extensions)
            .chain(&portability)
            .map(|name| name.as_ptr())
            .collect();
        let features = Requirements::features();
        let mut features_1_1 =
            vk::PhysicalDeviceVulkan11Features::default().storage_buffer16_bit_access(true);
        let mut features_1_2 = vk::PhysicalDeviceVulkan12Features::default()
            .storage_buffer8_bit_access(true)
            .timeline_semaphore(true);
        let mut features_1_3 = Requirements::features_1_3();
        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features_1_1)
            .push_next(&mut features_1_2)
            .push_next(&mut features_1_3);
        if let Some(further) = options.features {
            info = info.push_next(further);
        }
        // SAFETY: the adapter offers everything that is asked for.
        let device = unsafe { instance.raw().create_device(adapter.handle, &info, None)? };
        let owner = Box::new(OwnedDevice { raw: device.clone(), _instance: instance.clone() });

        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw().clone(),
            device: device.clone(),
            physical_device: adapter.handle,
            debug_settings: Default::default(),
            buffer_device_address: false,
            // Small blocks start faster, and large resources get memory of their own anyway.
            allocation_sizes: AllocationSizes::new(16 << 20, 16 << 20),
        })?;
        let desc = ContextDesc {
            instance: instance.raw(),
            physical_device: adapter.handle,
            device: &device,
            allocator: Arc::new(Mutex::new(allocator)),
            debug_utils: instance.has_extension(ext::debug_utils::NAME),
            trace: options.trace,
        };
        // SAFETY: the device has the requirements, and `owner` keeps it alive.
        let context = unsafe { Context::with_owner(desc, owner)? };

        context.name(device.handle(), &adapter.name);

        let queue = |name: &'static str, family: u32, index: u32| -> Queue {
            // SAFETY: the queue was asked for above.
            let handle = unsafe { device.get_device_queue(family, index) };
            context.name(handle, name);
            Queue { name, family, handle: Arc::new(Mutex::new(handle)) }
        };
        let main: Queue = queue("main", main_family, 0);
        let upload: Option<Queue> = match transfer_queues {
            Some((family, _)) => Some(queue("upload", family, 0)),
            None => options.always_copy.then(|| Queue { name: "upload", ..main.clone() }),
        };
        let transfer = upload.map(|upload| match transfer_queues {
            Some((family, 2)) => [upload, queue("readback", family, 1)],
            _ => [upload.clone(), Queue { name: "readback", ..upload }],
        });
        Ok(Self { context, instance: instance.clone(), adapter: Arc::new(adapter), main, transfer })
    }

    /// The context, which the rest of the library takes.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// The instance.
    pub fn instance(&self) -> &Arc<Instance> {
        &self.instance
    }

    /// The physical device.
    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    /// The queue for graphics and compute.
    pub fn queue(&self) -> &Queue {
        &self.main
    }

    /// The queues for uploads and for readbacks, if frames are copied on their way in and out.
    pub fn transfer_queues(&self) -> Option<&[Queue; 2]> {
        self.transfer.as_ref()
    }
}

impl Queue {
    /// The name that traces show.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The queue family.
    pub fn family(&self) -> u32 {
        self.family
    }

    /// The handle. Vulkan lets only one thread use it at a time.
    pub fn lock(&self) -> MutexGuard<'_, vk::Queue> {
        self.handle.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for OwnedDevice {
    fn drop(&mut self) {
        // SAFETY: the context drops this last, after every resource and the allocator.
        unsafe { self.raw.destroy_device(None) };
    }
}
