/*
 * game.exe 9|11: 200 frames of seven triangles, with Direct3D 9 or 11. Before
 * frame 80 it computes for 150 ms, and before frame 140 it sleeps for 150 ms.
 */
#define COBJMACROS
#include <d3d11.h>
#include <d3d9.h>
#include <d3dcompiler.h>
#include <stdlib.h>
#include <string.h>

#define FRAMES 200
#define DRAWS 7
#define WIDTH 320
#define HEIGHT 240
#define HITCH_MS 150

static void check(HRESULT result) {
	if (FAILED(result)) {
		exit(1);
	}
}

static ULONGLONG cpu_ms(void) {
	FILETIME made, ended, kernel, user;
	GetThreadTimes(GetCurrentThread(), &made, &ended, &kernel, &user);
	return user.dwLowDateTime / 10000;
}

__declspec(dllexport) __attribute__((noinline)) void find_paths(void) {
	for (ULONGLONG until = cpu_ms() + HITCH_MS; cpu_ms() < until;) {
		for (volatile int i = 0; i < 1000000; i++) {
		}
	}
}

static void update(int frame) {
	MSG message;
	while (PeekMessageA(&message, NULL, 0, 0, PM_REMOVE)) {
		DispatchMessageA(&message);
	}
	if (frame == 80) {
		find_paths();
	} else if (frame == 140) {
		Sleep(HITCH_MS);
	}
}

static void play_9(HWND window) {
	D3DPRESENT_PARAMETERS chain = {
		.BackBufferWidth = WIDTH,
		.BackBufferHeight = HEIGHT,
		.SwapEffect = D3DSWAPEFFECT_DISCARD,
		.Windowed = TRUE,
		.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE,
	};
	IDirect3DDevice9 *device = NULL;
	check(IDirect3D9_CreateDevice(Direct3DCreate9(D3D_SDK_VERSION), 0,
		D3DDEVTYPE_HAL, window, D3DCREATE_HARDWARE_VERTEXPROCESSING,
		&chain, &device));
	const float corners[3][4] = {
		{0, 0, 0, 1}, {99, 0, 0, 1}, {0, 99, 0, 1}};
	IDirect3DDevice9_SetFVF(device, D3DFVF_XYZRHW);
	for (int frame = 1; frame <= FRAMES; frame++) {
		update(frame);
		IDirect3DDevice9_BeginScene(device);
		for (int i = 0; i < DRAWS; i++) {
			IDirect3DDevice9_DrawPrimitiveUP(device,
				D3DPT_TRIANGLELIST, 1, corners,
				sizeof(corners[0]));
		}
		IDirect3DDevice9_EndScene(device);
		check(IDirect3DDevice9_Present(device, NULL, NULL, NULL, NULL));
	}
	IDirect3DDevice9_Release(device);
}

static ID3DBlob *compile(const char *source, const char *profile) {
	ID3DBlob *code = NULL;
	check(D3DCompile(source, strlen(source), NULL, NULL, NULL, "main",
		profile, 0, 0, &code, NULL));
	return code;
}

static void use_shaders(ID3D11Device *device, ID3D11DeviceContext *context) {
	ID3DBlob *code = compile(
		"float4 main(uint i : SV_VertexID) : SV_Position { return float4(i >> 1, i & 1, 0, 1); }",
		"vs_4_0");
	ID3D11VertexShader *vertex = NULL;
	check(ID3D11Device_CreateVertexShader(device,
		ID3D10Blob_GetBufferPointer(code),
		ID3D10Blob_GetBufferSize(code), NULL, &vertex));
	code = compile("float4 main() : SV_Target { return 1; }", "ps_4_0");
	ID3D11PixelShader *pixel = NULL;
	check(ID3D11Device_CreatePixelShader(device,
		ID3D10Blob_GetBufferPointer(code),
		ID3D10Blob_GetBufferSize(code), NULL, &pixel));
	ID3D11DeviceContext_VSSetShader(context, vertex, NULL, 0);
	ID3D11DeviceContext_PSSetShader(context, pixel, NULL, 0);
	ID3D11VertexShader_Release(vertex);
	ID3D11PixelShader_Release(pixel);
}

static void play_11(HWND window) {
	DXGI_SWAP_CHAIN_DESC description = {
		.BufferDesc = {.Width = WIDTH,
			.Height = HEIGHT,
			.Format = DXGI_FORMAT_R8G8B8A8_UNORM},
		.SampleDesc.Count = 1,
		.BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
		.BufferCount = 1,
		.OutputWindow = window,
		.Windowed = TRUE,
	};
	IDXGISwapChain *chain = NULL;
	ID3D11Device *device = NULL;
	ID3D11DeviceContext *context = NULL;
	check(D3D11CreateDeviceAndSwapChain(NULL, D3D_DRIVER_TYPE_HARDWARE,
		NULL, 0, NULL, 0, D3D11_SDK_VERSION, &description, &chain,
		&device, NULL, &context));
	ID3D11Resource *image = NULL;
	ID3D11RenderTargetView *target = NULL;
	check(IDXGISwapChain_GetBuffer(
		chain, 0, &IID_ID3D11Resource, (void **)&image));
	check(ID3D11Device_CreateRenderTargetView(
		device, image, NULL, &target));
	use_shaders(device, context);
	ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target, NULL);
	D3D11_VIEWPORT viewport = {.Width = WIDTH, .Height = HEIGHT};
	ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
	ID3D11DeviceContext_IASetPrimitiveTopology(
		context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
	for (int frame = 1; frame <= FRAMES; frame++) {
		update(frame);
		for (int i = 0; i < DRAWS; i++) {
			ID3D11DeviceContext_Draw(context, 3, 0);
		}
		check(IDXGISwapChain_Present(chain, 0, 0));
	}
	ID3D11RenderTargetView_Release(target);
	ID3D11Resource_Release(image);
	IDXGISwapChain_Release(chain);
	ID3D11DeviceContext_Release(context);
	ID3D11Device_Release(device);
}

int main(int argc, char **argv) {
	HWND window = CreateWindowA("static", "game", WS_POPUP | WS_VISIBLE, 0,
		0, WIDTH, HEIGHT, NULL, NULL, NULL, NULL);
	if (argc > 1 && strcmp(argv[1], "9") == 0) {
		play_9(window);
	} else {
		play_11(window);
	}
	return 0;
}
