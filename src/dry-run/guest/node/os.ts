const GIGABYTE = 2 ** 30;

export const os = () => ({
  EOL: '\n',
  tmpdir: () => '/tmp',
  homedir: () => '/home/myuser',
  hostname: () => 'actor',
  platform: () => 'linux',
  type: () => 'Linux',
  arch: () => 'x64',
  release: () => '6.0.0',
  cpus: () => [{ model: '', speed: 0 }],
  availableParallelism: () => 1,
  loadavg: () => [0, 0, 0],
  totalmem: () => 4 * GIGABYTE,
  freemem: () => 2 * GIGABYTE,
});
