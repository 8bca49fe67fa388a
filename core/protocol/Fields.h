#pragma once

#include "core/protocol/Messages.h"

/// The field lists of the model's types that several families of messages share.
namespace warpglass::protocol {

WARPGLASS_FIELDS(Error, code, cause, hint)
WARPGLASS_FIELDS(Dim3, x, y, z)
WARPGLASS_FIELDS(Index3, x, y, z)
WARPGLASS_FIELDS(SourceLocation, line, header)
WARPGLASS_FIELDS(ThreadCoordinates, block, thread)
WARPGLASS_FIELDS(LaunchId, index, round, child)

// Devices
WARPGLASS_FIELDS(Version, major, minor)
WARPGLASS_FIELDS(DeviceId, ordinal, model, profile)
WARPGLASS_FIELDS(DeviceLimits, threadsPerBlock, block, grid, registersPerBlock, sharedBytesPerBlock,
                 sharedBytesPerBlockOptIn, constantBytes, threadsPerMultiprocessor, blocksPerMultiprocessor,
                 registersPerMultiprocessor, sharedBytesPerMultiprocessor, reservedSharedBytesPerBlock)
WARPGLASS_FIELDS(DeviceFeatures, cuda12, unifiedAddressing, managedMemory, managedPrefetch, graphs,
                 cooperativeLaunch, memoryPools, tensorCores)
WARPGLASS_FIELDS(DeviceAttribute, name, number)
WARPGLASS_FIELDS(HostLink, generation, lanes)
WARPGLASS_FIELDS(DeviceInfo, id, name, computeCapability, totalMemory, freeMemory, multiprocessors, warpSize,
                 clockHertz, memoryClockHertz, memoryBusBits, l2Bytes, uuid, exclusive, limits, features,
                 hostLink, peers, attributes)
WARPGLASS_FIELDS(Calibration, values, isMeasured)
WARPGLASS_FIELDS(GpuProfile, key, label, gpu, calibration)
WARPGLASS_FIELDS(MachineInfo, devices, driver, cudaProblem)

// Types and signatures
WARPGLASS_FIELDS(Enumerator, name, number)
WARPGLASS_FIELDS(Type, kind, name, size, isConst, scalar, enumerators, fields, inner, length)
WARPGLASS_FIELDS(Field, name, offset, type)
WARPGLASS_FIELDS(Parameter, name, type)
WARPGLASS_FIELDS(KernelInfo, name, symbol, line, parameters, registers, sharedBytes, localBytes,
                 maxThreadsPerBlock, usesDynamicShared, usesGridSync, dimensions, spillStoreBytes,
                 spillLoadBytes, barriers, whyOmitted)
WARPGLASS_FIELDS(VariableInfo, name, symbol, space, type)

// Compiling
WARPGLASS_FIELDS(SourceFile, path, text)
WARPGLASS_FIELDS(CompileOptions, fastMath, debug, standard, defines, includePaths, maxRegisters, stackBytes)
WARPGLASS_FIELDS(Architecture, computeCapability, features)
WARPGLASS_FIELDS(CompileTarget, computeCapability, driver, features)
WARPGLASS_FIELDS(CompileRequest, source, options, target, kernelNames, disassemble, withDebugImage,
                 unsavedHeaders)
WARPGLASS_FIELDS(SourceFix, title, line, column, removed, inserted)
WARPGLASS_FIELDS(Diagnostic, severity, file, line, column, message, hint, fix)
WARPGLASS_FIELDS(ArrayLayout, elementBytes, extents)
WARPGLASS_FIELDS(LocalDeclaration, name, offset, bytes, layout)
WARPGLASS_FIELDS(PointerDeclaration, name, parameter, isRestrict)
WARPGLASS_FIELDS(FunctionVariables, symbol, locals, shared, registers, pointers)
WARPGLASS_FIELDS(KernelResources, symbol, registers, frameBytes, staticStackBytes, calleeFrameBytes)
WARPGLASS_FIELDS(ModuleImage, ptx, cubin, sourceName, maxRegisters, variables, stackBytes, resources,
                 headerNames, deviceRuntime)
WARPGLASS_FIELDS(TextRange, begin, end)
WARPGLASS_FIELDS(LaunchFormulas, grid, block, shared, arguments, tiedToGrid)
WARPGLASS_FIELDS(LaunchSite, kernel, line, grid, block, sharedBytes, arguments, formulas)
WARPGLASS_FIELDS(KernelTemplate, name, line, parameters, arguments)
WARPGLASS_FIELDS(Disassembly, text, sourceLines, whyMissing)
WARPGLASS_FIELDS(Compilation, succeeded, diagnostics, image, debugImage, kernels, variables, instantiations,
                 compiler, architecture, definesMain, hostCode, templates, launches, ptxSourceLines, sass,
                 deviceFiles)
WARPGLASS_FIELDS(CompilerInfo, compilerVersion, path)

// Running
WARPGLASS_FIELDS(WrittenBytes, bits)
WARPGLASS_FIELDS(Buffer, name, element, memory, shape, written, arrayShape)
WARPGLASS_FIELDS(PointerSlot, at, buffer, offset)
WARPGLASS_FIELDS(JobBuffer, input, pointers, variableSymbol, keepsInitialValue)
WARPGLASS_FIELDS(TextureModes, address, isFiltered, hasNormalizedCoordinates, readsNormalized, border)
WARPGLASS_FIELDS(TexelFormat, channel, channels)
WARPGLASS_FIELDS(TextureLayout, format, memory, width, height, depth, pitch)
WARPGLASS_FIELDS(TextureView, layout, modes, isSurface)
WARPGLASS_FIELDS(TensorMap, sizes, strides, box, steps, element, rank, swizzleBytes, fillsWithNan)
WARPGLASS_FIELDS(JobArgument, bytes, pointers, view)
WARPGLASS_FIELDS(LaunchShape, grid, block, sharedBytes)
WARPGLASS_FIELDS(JobLaunch, symbol, shape, arguments, cooperative)
WARPGLASS_FIELDS(BufferSwap, first, second)
WARPGLASS_FIELDS(JobRepeat, firstLaunch, launchCount, rounds, swaps)
WARPGLASS_FIELDS(Analyses, check, profile, trace, followRacyReads, followWrites, estimate, samplesBlocks)
WARPGLASS_FIELDS(Job, device, image, buffers, launches, hostThreads, repeats, analyses, timing)
WARPGLASS_FIELDS(Finding, kind, location, thread, otherLocation, otherThread, launch, buffer, index, count,
                 message, hostLocation)
WARPGLASS_FIELDS(RunningThreads, location, count, first, launch)
WARPGLASS_FIELDS(Counts, values)
WARPGLASS_FIELDS(LineCounts, location, counts)
WARPGLASS_FIELDS(Profile, lines)
WARPGLASS_FIELDS(TracedAccess, location, site, kind, isShared, buffer, block, warp, lanes, offsets, bytes,
                 arrayOffset, elementBytes, extents, cost, leastCost)
WARPGLASS_FIELDS(BufferAccesses, buffer, readers, writers, reads, writes)
WARPGLASS_FIELDS(MatrixLayout, kind, name, rows, columns, places, location)
WARPGLASS_FIELDS(Trace, symbol, grid, block, started, idle, diverged, faulting, accesses, worstAccesses,
                 buffers, warpsAreCut, accessesAreCut, elementsAreCut, launch, layouts)
WARPGLASS_FIELDS(BottleneckTimes, values)
WARPGLASS_FIELDS(LineTime, location, milliseconds)
WARPGLASS_FIELDS(Estimate, parts, low, high, withoutBankConflicts, fullyCoalesced, busiestPart, lines,
                 caveats, blocks, simulatedBlocks)
WARPGLASS_FIELDS(LaunchRecord, rounds, end, milliseconds, profile, trace, childGrids, childTraces, estimate)
WARPGLASS_FIELDS(JobOutcome, end, milliseconds, output, outputCut, findings, running, launches, notes,
                 profile, written, timing, estimate)

} // namespace warpglass::protocol
