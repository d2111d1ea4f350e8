const ELF_MACHINES: Record<number, string> = { 62: "x64", 183: "arm64" };
const MACH_O_MACHINES: Record<number, string> = { 16777223: "x64", 16777228: "arm64" };
const PE_MACHINES: Record<number, string> = { 34404: "x64", 43620: "arm64" };

/** The system and processor that an executable or library is for, such as `linux-x64`, from its header. */
export function machineOf(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, 4);
  if (start === "\x7fELF") return `linux-${ELF_MACHINES[bytes.readUInt16LE(18)]}`;
  if (start === "\xcf\xfa\xed\xfe") return `darwin-${MACH_O_MACHINES[bytes.readUInt32LE(4)]}`;
  if (start.startsWith("MZ")) return `win32-${PE_MACHINES[bytes.readUInt16LE(bytes.readUInt32LE(60) + 4)]}`;
  return undefined;
}
