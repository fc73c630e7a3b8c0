// Rust's standard library seeds its hash maps from this DLL, which Windows 10 has and Wine 8.0 does not.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T length) { return RtlGenRandom(bytes, (ULONG)length); }
