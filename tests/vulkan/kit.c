#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/vulkan/kit.h"
#include "triangle.frag.h"
#include "triangle.vert.h"

#define WIDTH 320
#define HEIGHT 240

struct kit_functions vk;
static PFN_vkGetInstanceProcAddr get_instance_proc_address;
static PFN_vkCmdBeginDebugUtilsLabelEXT begin_label;
static PFN_vkCmdEndDebugUtilsLabelEXT end_label;
static char **options;
static int option_count;

void kit_read_options(int count, char **words) {
	options = words;
	option_count = count;
}

/* The cost of libc's string functions varies with the environment's size. */
const char *option_text(const char *name, const char *otherwise) {
	for (int i = 1; i < option_count; i++) {
		const char *word = options[i], *rest = name;
		while (*rest && *rest == *word) {
			rest++;
			word++;
		}
		if (!*rest && (!*word || *word == '=')) {
			return word + (*word == '=');
		}
	}
	return otherwise;
}

bool option(const char *name) {
	return option_text(name, NULL) != NULL;
}

long option_number(const char *name, long otherwise) {
	return option(name) ? strtol(option_text(name, ""), NULL, 10)
			    : otherwise;
}

void check(VkResult result, const char *call) {
	if (result < 0) {
		printf("vk%s failed: %d\n", call, result);
		exit(1);
	}
}

const void *read_only(const void *data, size_t size) {
	static _Thread_local void *pages[16];
	static _Thread_local size_t next;
	if (option("fast")) {
		return data;
	}
	void **page = &pages[next++ % 16];
	if (!*page) {
		*page = mmap(
			NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANON, -1, 0);
	}
	mprotect(*page, 4096, PROT_READ | PROT_WRITE);
	memcpy(*page, data, size);
	mprotect(*page, 4096, PROT_READ);
	return *page;
}

static bool route_is(const char *name) {
	return strcmp(option_text("route", "device"), name) == 0;
}

static void load_exports(void) {
#ifdef KIT_LINKED
#define LOAD(name) vk.name = vk##name;
	get_instance_proc_address = vkGetInstanceProcAddr;
#else
#define LOAD(name) vk.name = (PFN_vk##name)dlsym(loader, "vk" #name);
	void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
	get_instance_proc_address = (PFN_vkGetInstanceProcAddr)dlsym(
		loader, "vkGetInstanceProcAddr");
#endif
	LOAD(CreateInstance)
	KIT_INSTANCE_FUNCTIONS(LOAD)
	KIT_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
}

VkInstance instance_create(void) {
	load_exports();
	bool looks_up = route_is("instance") || route_is("device");
	VkInstance instance = VK_NULL_HANDLE;
#define LOAD(name) \
	vk.name = (PFN_vk##name)get_instance_proc_address(instance, "vk" #name);
	if (looks_up) {
		LOAD(CreateInstance)
	}
	VkApplicationInfo application = {
		.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
		.pEngineName = option_text("engine", NULL),
		.engineVersion = VK_MAKE_API_VERSION(0, 2, 6, 1),
		.apiVersion =
			option("1.0") ? VK_API_VERSION_1_0 : VK_API_VERSION_1_3,
	};
	const char *extensions[] = {"VK_KHR_surface", "VK_KHR_xlib_surface",
		"VK_EXT_debug_utils",
		option("headless") ? "VK_EXT_headless_surface" : NULL};
	VkInstanceCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
		.pApplicationInfo = READ_ONLY(application),
		.enabledExtensionCount = extensions[3] ? 4 : 3,
		.ppEnabledExtensionNames = READ_ONLY(extensions),
	};
	VK(CreateInstance, READ_ONLY(info), NULL, &instance);
	if (looks_up) {
		KIT_INSTANCE_FUNCTIONS(LOAD)
		KIT_DEVICE_FUNCTIONS(LOAD)
	}
#undef LOAD
	begin_label =
		(PFN_vkCmdBeginDebugUtilsLabelEXT)get_instance_proc_address(
			instance, "vkCmdBeginDebugUtilsLabelEXT");
	end_label = (PFN_vkCmdEndDebugUtilsLabelEXT)get_instance_proc_address(
		instance, "vkCmdEndDebugUtilsLabelEXT");
	return instance;
}

void label_begin(VkCommandBuffer commands, const char *text) {
	VkDebugUtilsLabelEXT label = {
		.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
		.pLabelName = text,
	};
	begin_label(commands, &label);
}

void label_end(VkCommandBuffer commands) {
	end_label(commands);
}

static void create_pass(struct gpu *gpu) {
	VkAttachmentDescription attachment = {
		.format = KIT_FORMAT,
		.samples = VK_SAMPLE_COUNT_1_BIT,
		/* On the rig a clear would count as a draw on some Mesas. */
		.loadOp = option("clear") ? VK_ATTACHMENT_LOAD_OP_CLEAR
					  : VK_ATTACHMENT_LOAD_OP_DONT_CARE,
		.stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
		.stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
		.finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR,
	};
	VkAttachmentReference color = {
		.layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
	VkSubpassDescription subpass = {
		.colorAttachmentCount = 1, .pColorAttachments = &color};
	VkSubpassDependency after_acquire = {
		.srcSubpass = VK_SUBPASS_EXTERNAL,
		.srcStageMask = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
		.dstStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT,
		.srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
		.dstAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT,
	};
	VkRenderPassCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
		.attachmentCount = 1,
		.pAttachments = &attachment,
		.subpassCount = 1,
		.pSubpasses = &subpass,
		.dependencyCount = 1,
		.pDependencies = &after_acquire,
	};
	VK(CreateRenderPass, gpu->device, &info, NULL, &gpu->pass);
}

static void create_device(struct gpu *gpu) {
	float priority = 1;
	VkDeviceQueueCreateInfo queues[2];
	for (uint32_t i = 0; i < 2; i++) {
		queues[i] = (VkDeviceQueueCreateInfo){
			.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
			.queueFamilyIndex = i,
			.queueCount = 1,
			.pQueuePriorities = &priority,
		};
	}
	VkPhysicalDeviceVulkan13Features newer = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES,
		.pipelineCreationCacheControl = option("tries"),
		.synchronization2 = VK_TRUE,
		.dynamicRendering = VK_TRUE,
	};
	VkPhysicalDeviceVulkan12Features older = {
		.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
		.pNext = (void *)READ_ONLY(newer),
		.imagelessFramebuffer = option("imageless"),
		.timelineSemaphore = option("semaphore"),
	};
	VkPhysicalDeviceFeatures features = {
		.pipelineStatisticsQuery = VK_TRUE};
	const char *extensions[] = {"VK_KHR_swapchain"};
	VkDeviceCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
		.pNext = option("1.0") ? NULL : READ_ONLY(older),
		.queueCreateInfoCount = option("compute") ? 2 : 1,
		.pQueueCreateInfos = READ_ONLY(queues),
		.enabledExtensionCount = 1,
		.ppEnabledExtensionNames = READ_ONLY(extensions),
		.pEnabledFeatures = READ_ONLY(features),
	};
	VK(CreateDevice, gpu->physical, READ_ONLY(info), NULL, &gpu->device);
}

void gpu_init(struct gpu *gpu, VkInstance instance) {
	*gpu = (struct gpu){.compute_family = 1};
	uint32_t count = 1;
	VK(EnumeratePhysicalDevices, instance, &count, &gpu->physical);
	vk.GetPhysicalDeviceQueueFamilyProperties(gpu->physical, &count, NULL);
	create_device(gpu);
	if (route_is("device")) {
#define LOAD(name) \
	vk.name = (PFN_vk##name)vk.GetDeviceProcAddr(gpu->device, "vk" #name);
		KIT_DEVICE_FUNCTIONS(LOAD)
#undef LOAD
	}
	/* The game has not enabled the extension. */
	if (vk.GetDeviceProcAddr(gpu->device, "vkGetCalibratedTimestampsEXT")) {
		check(VK_ERROR_UNKNOWN, "GetDeviceProcAddr");
	}
	vk.GetDeviceQueue(gpu->device, 0, 0, &gpu->queue);
	if (option("compute")) {
		vk.GetDeviceQueue(gpu->device, gpu->compute_family, 0,
			&gpu->compute_queue);
	}
	VkCommandPoolCreateInfo pool = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
		.flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
	};
	VK(CreateCommandPool, gpu->device, &pool, NULL, &gpu->pool);
	VkPipelineLayoutCreateInfo layout = {
		.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
	VK(CreatePipelineLayout, gpu->device, &layout, NULL, &gpu->layout);
	create_pass(gpu);
}

void gpu_finish(struct gpu *gpu) {
	vk.DestroyRenderPass(gpu->device, gpu->pass, NULL);
	vk.DestroyPipelineLayout(gpu->device, gpu->layout, NULL);
	vk.DestroyCommandPool(gpu->device, gpu->pool, NULL);
	vk.DestroyDevice(gpu->device, NULL);
}

VkSemaphore semaphore_create(const struct gpu *gpu, VkSemaphoreType type) {
	VkSemaphoreTypeCreateInfo kind = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
		.semaphoreType = type,
	};
	VkSemaphoreCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO,
		.pNext = type == VK_SEMAPHORE_TYPE_BINARY ? NULL : &kind,
	};
	VkSemaphore semaphore = VK_NULL_HANDLE;
	VK(CreateSemaphore, gpu->device, &info, NULL, &semaphore);
	return semaphore;
}

static VkImageView view_create(
	const struct gpu *gpu, VkImage image, VkFormat format) {
	VkImageViewCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
		.image = image,
		.viewType = VK_IMAGE_VIEW_TYPE_2D,
		.format = format,
		.subresourceRange = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT,
			.levelCount = 1,
			.layerCount = 1},
	};
	VkImageView view = VK_NULL_HANDLE;
	VK(CreateImageView, gpu->device, &info, NULL, &view);
	return view;
}

static void destroy_images(struct window *window, const struct gpu *gpu) {
	for (uint32_t i = 0; i < window->image_count; i++) {
		struct window_image *image = &window->images[i];
		vk.DestroyFramebuffer(gpu->device, image->framebuffer, NULL);
		vk.DestroyImageView(gpu->device, image->view, NULL);
		vk.DestroySemaphore(gpu->device, image->drawn, NULL);
	}
}

void window_recreate_swapchain(struct window *window, const struct gpu *gpu) {
	VK(DeviceWaitIdle, gpu->device);
	destroy_images(window, gpu);
	VkSurfaceCapabilitiesKHR can;
	VK(GetPhysicalDeviceSurfaceCapabilitiesKHR, gpu->physical,
		window->surface, &can);
	uint32_t count = 0;
	VK(GetPhysicalDeviceSurfaceFormatsKHR, gpu->physical, window->surface,
		&count, NULL);
	VkSwapchainCreateInfoKHR info = {
		.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
		.surface = window->surface,
		.minImageCount = can.minImageCount,
		.imageFormat = KIT_FORMAT,
		.imageColorSpace = (VkColorSpaceKHR)option_number("space", 0),
		.imageExtent = window->extent,
		.imageArrayLayers = 1,
		.imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
		.preTransform = can.currentTransform,
		.compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
		.presentMode = VK_PRESENT_MODE_FIFO_KHR,
		.oldSwapchain = window->swapchain,
	};
	VK(CreateSwapchainKHR, gpu->device, READ_ONLY(info), NULL,
		&window->swapchain);
	if (!option("aside")) {
		vk.DestroySwapchainKHR(gpu->device, info.oldSwapchain, NULL);
	}

	VkImage images[KIT_MAX_IMAGES];
	VK(GetSwapchainImagesKHR, gpu->device, window->swapchain,
		&window->image_count, NULL);
	VK(GetSwapchainImagesKHR, gpu->device, window->swapchain,
		&window->image_count, images);
	for (uint32_t i = 0; i < window->image_count; i++) {
		struct window_image *image = &window->images[i];
		image->view = view_create(gpu, images[i], KIT_FORMAT);
		image->drawn = semaphore_create(gpu, VK_SEMAPHORE_TYPE_BINARY);
		VkFramebufferAttachmentImageInfo expected = {
			.sType =
				VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENT_IMAGE_INFO,
			.usage = info.imageUsage,
			.width = window->extent.width,
			.height = window->extent.height,
			.layerCount = 1,
			.viewFormatCount = 1,
			.pViewFormats = &info.imageFormat,
		};
		VkFramebufferAttachmentsCreateInfo imageless = {
			.sType =
				VK_STRUCTURE_TYPE_FRAMEBUFFER_ATTACHMENTS_CREATE_INFO,
			.attachmentImageInfoCount = 1,
			.pAttachmentImageInfos = &expected,
		};
		VkFramebufferCreateInfo framebuffer = {
			.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
			.pNext = option("imageless") ? &imageless : NULL,
			.flags = option("imageless")
				? VK_FRAMEBUFFER_CREATE_IMAGELESS_BIT
				: 0,
			.renderPass = gpu->pass,
			.attachmentCount = 1,
			.pAttachments = &image->view,
			.width = window->extent.width,
			.height = window->extent.height,
			.layers = 1,
		};
		VK(CreateFramebuffer, gpu->device, &framebuffer, NULL,
			&image->framebuffer);
	}
}

static VkSurfaceKHR create_x11_surface(VkInstance instance) {
	static Display *display;
	static int left;
	if (!display) {
		XInitThreads();
		display = XOpenDisplay(NULL);
	}
	check(display ? VK_SUCCESS : VK_ERROR_UNKNOWN, "XOpenDisplay");
	VkXlibSurfaceCreateInfoKHR info = {
		.sType = VK_STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
		.dpy = display,
		.window =
			XCreateSimpleWindow(display, DefaultRootWindow(display),
				left, 0, WIDTH, HEIGHT, 0, 0, 0),
	};
	left += WIDTH;
	XMapWindow(display, info.window);
	XSync(display, False);
	VkSurfaceKHR surface = VK_NULL_HANDLE;
	VK(CreateXlibSurfaceKHR, instance, &info, NULL, &surface);
	return surface;
}

void window_init(
	struct window *window, VkInstance instance, const struct gpu *gpu) {
	*window = (struct window){.extent = {WIDTH, HEIGHT}};
	if (option("headless")) {
		PFN_vkCreateHeadlessSurfaceEXT create =
			(PFN_vkCreateHeadlessSurfaceEXT)
				get_instance_proc_address(
					instance, "vkCreateHeadlessSurfaceEXT");
		VkHeadlessSurfaceCreateInfoEXT info = {
			.sType =
				VK_STRUCTURE_TYPE_HEADLESS_SURFACE_CREATE_INFO_EXT};
		check(create(instance, &info, NULL, &window->surface),
			"CreateHeadlessSurfaceEXT");
	} else {
		window->surface = create_x11_surface(instance);
	}
	window_recreate_swapchain(window, gpu);
}

void window_finish(
	struct window *window, VkInstance instance, const struct gpu *gpu) {
	destroy_images(window, gpu);
	vk.DestroySwapchainKHR(gpu->device, window->swapchain, NULL);
	vk.DestroySurfaceKHR(instance, window->surface, NULL);
}

static VkPipelineShaderStageCreateInfo stage_create(const struct gpu *gpu,
	VkShaderStageFlagBits kind, const uint32_t *code, size_t size) {
	VkShaderModuleCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
		.codeSize = size,
		.pCode = code,
	};
	VkPipelineShaderStageCreateInfo stage = {
		.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
		.stage = kind,
		.pName = "main",
	};
	VK(CreateShaderModule, gpu->device, &info, NULL, &stage.module);
	return stage;
}

#define STATE(type, name, ...) \
	&(VkPipeline##type##StateCreateInfo) { \
		.sType = \
			VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO, \
		__VA_ARGS__ \
	}

VkPipeline pipeline_create(const struct gpu *gpu, VkRenderPass pass) {
	VkPipelineShaderStageCreateInfo stages[] = {
		stage_create(gpu, VK_SHADER_STAGE_VERTEX_BIT, triangle_vert,
			sizeof(triangle_vert)),
		stage_create(gpu, VK_SHADER_STAGE_FRAGMENT_BIT, triangle_frag,
			sizeof(triangle_frag)),
	};
	VkViewport viewport = {.width = 32, .height = 32, .maxDepth = 1};
	VkRect2D scissor = {.extent = {32, 32}};
	VkPipelineColorBlendAttachmentState blend = {.colorWriteMask = 0xf};
	VkFormat format = KIT_FORMAT;
	VkPipelineRenderingCreateInfo rendering = {
		.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
		.colorAttachmentCount = 1,
		.pColorAttachmentFormats = &format,
	};
	VkGraphicsPipelineCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
		.pNext = pass ? NULL : &rendering,
		.stageCount = 2,
		.pStages = stages,
		.pVertexInputState = STATE(VertexInput, VERTEX_INPUT, ),
		.pInputAssemblyState = STATE(InputAssembly, INPUT_ASSEMBLY,
			.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST),
		.pViewportState = STATE(Viewport, VIEWPORT, .viewportCount = 1,
			.pViewports = &viewport, .scissorCount = 1,
			.pScissors = &scissor),
		.pRasterizationState =
			STATE(Rasterization, RASTERIZATION, .lineWidth = 1),
		.pMultisampleState = STATE(Multisample, MULTISAMPLE,
			.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT),
		.pColorBlendState = STATE(ColorBlend, COLOR_BLEND,
			.attachmentCount = 1, .pAttachments = &blend),
		.layout = gpu->layout,
		.renderPass = pass,
	};
	VkPipeline pipeline = VK_NULL_HANDLE;
	if (option("tries")) {
		VkGraphicsPipelineCreateInfo cached = info;
		cached.flags =
			VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT;
		VK(CreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1,
			&cached, NULL, &pipeline);
	}
	if (!pipeline) {
		VK(CreateGraphicsPipelines, gpu->device, VK_NULL_HANDLE, 1,
			&info, NULL, &pipeline);
	}
	vk.DestroyShaderModule(gpu->device, stages[0].module, NULL);
	vk.DestroyShaderModule(gpu->device, stages[1].module, NULL);
	return pipeline;
}

VkCommandBuffer commands_create(
	const struct gpu *gpu, VkCommandPool pool, VkCommandBufferLevel level) {
	VkCommandBufferAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
		.commandPool = pool,
		.level = level,
		.commandBufferCount = 1,
	};
	VkCommandBuffer commands = VK_NULL_HANDLE;
	VK(AllocateCommandBuffers, gpu->device, &info, &commands);
	return commands;
}

static VkDeviceMemory allocate(
	const struct gpu *gpu, VkMemoryRequirements needs) {
	VkMemoryAllocateInfo info = {
		.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
		.allocationSize = needs.size,
		.memoryTypeIndex =
			(uint32_t)__builtin_ctz(needs.memoryTypeBits),
	};
	VkDeviceMemory memory = VK_NULL_HANDLE;
	VK(AllocateMemory, gpu->device, &info, NULL, &memory);
	return memory;
}

struct texture texture_create(const struct gpu *gpu, VkFormat format,
	uint32_t width, uint32_t height) {
	VkImageCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
		.imageType = VK_IMAGE_TYPE_2D,
		.format = format,
		.extent = {width, height, 1},
		.mipLevels = 1,
		.arrayLayers = 1,
		.samples = VK_SAMPLE_COUNT_1_BIT,
		.usage = VK_IMAGE_USAGE_TRANSFER_DST_BIT |
			(format == KIT_FORMAT
					? VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT
					: VK_IMAGE_USAGE_SAMPLED_BIT),
	};
	struct texture texture = {0};
	VK(CreateImage, gpu->device, &info, NULL, &texture.image);
	VkMemoryRequirements needs;
	vk.GetImageMemoryRequirements(gpu->device, texture.image, &needs);
	texture.memory = allocate(gpu, needs);
	VK(BindImageMemory, gpu->device, texture.image, texture.memory, 0);
	texture.view = view_create(gpu, texture.image, format);
	return texture;
}

void texture_destroy(const struct gpu *gpu, struct texture texture) {
	vk.DestroyImageView(gpu->device, texture.view, NULL);
	vk.DestroyImage(gpu->device, texture.image, NULL);
	vk.FreeMemory(gpu->device, texture.memory, NULL);
}

struct buffer buffer_create(const struct gpu *gpu, VkDeviceSize size) {
	VkBufferCreateInfo info = {
		.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
		.size = size,
		.usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
			VK_BUFFER_USAGE_TRANSFER_DST_BIT,
	};
	struct buffer buffer = {0};
	VK(CreateBuffer, gpu->device, &info, NULL, &buffer.handle);
	VkMemoryRequirements needs;
	vk.GetBufferMemoryRequirements(gpu->device, buffer.handle, &needs);
	buffer.memory = allocate(gpu, needs);
	VK(BindBufferMemory, gpu->device, buffer.handle, buffer.memory, 0);
	return buffer;
}

void buffer_destroy(const struct gpu *gpu, struct buffer buffer) {
	vk.DestroyBuffer(gpu->device, buffer.handle, NULL);
	vk.FreeMemory(gpu->device, buffer.memory, NULL);
}
