// What a PowerShell process runs while it waits for its one script. It is the same for PowerShell 7 and Windows
// PowerShell 5.1, and is passed with -Command, since -EncodedCommand turns errors into CLIXML. The script itself comes
// over a pipe in base64, as its variables do, so lengths and quotes do not matter, and stdin stays empty.
//
// PowerShell holds a table's rows back to size its columns, and drops them at an exit. So an empty table, which ends
// the one before it, is put in front of each exit whose output goes straight to the console. A finally block would be
// simpler, but inside a try every error that ends a statement would end the script.

export const PIPE_VARIABLE = 'DESKWIRE_SHELL_PIPE';

const BOOTSTRAP = `$ProgressPreference = 'SilentlyContinue'
$OutputEncoding = [Text.UTF8Encoding]::new($false)
try { [Console]::OutputEncoding = $OutputEncoding } catch {}
if ($PSStyle) { $PSStyle.OutputRendering = 'PlainText' }
$deskwireScript = & {
  $null = Write-Output 'warm' ([pscustomobject]@{ up = Get-Location }) | Out-String
  $pipe = [IO.Pipes.NamedPipeClientStream]::new($env:${PIPE_VARIABLE})
  $env:${PIPE_VARIABLE} = $null
  $pipe.Connect()
  $pipe.WriteByte(0)
  $parts = @(foreach ($part in [IO.StreamReader]::new($pipe).ReadLine().Split(',')) { $OutputEncoding.GetString([Convert]::FromBase64String($part)) })
  $pipe.Dispose()
  $text = $parts[0]
  $problems = $null
  $tree = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$problems)
  if ($problems) { [Console]::Error.WriteLine([Management.Automation.ParseException]::new($problems).Message); exit 1 }
  $exits = @(if ($text -match 'exit') { $tree.FindAll({ $args[0] -is [Management.Automation.Language.ExitStatementAst] }, $false) })
  [array]::Reverse($exits)
  foreach ($exit in $exits) {
    $outer = $exit.Parent
    while ($outer -and $outer -isnot [Management.Automation.Language.PipelineBaseAst]) { $outer = $outer.Parent }
    if (!$outer -and !$exit.Extent.Text.Contains('$?')) { $text = $text.Insert($exit.Extent.StartOffset, '& $deskwireFlush; ') }
  }
  if ($tree.EndBlock.Unnamed) { $text += [string][char]10 * 2 + '$global:deskwireOk = $?' }
  [scriptblock]::Create($text)
  for ($at = 1; $at -lt $parts.Count; $at += 2) { Set-Variable -Scope Global -Name $parts[$at] -Value $parts[$at + 1] }
}
$deskwireFlush = { [pscustomobject]@{ none = '' } | Format-Table -HideTableHeaders }
$deskwireOk = $true
$Error.Clear()
. $deskwireScript | Out-Default
if ($deskwireOk) { exit 0 } elseif ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 }`;

// biome-ignore format: compact
export const ARGUMENTS = [
  '-NoLogo', '-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-OutputFormat', 'Text', '-Command', BOOTSTRAP,
];

/** The one line that a waiting process reads: the script, then each variable's name and value. */
export function request(script: string, variables: Record<string, string>): string {
  return `${[script, ...Object.entries(variables).flat()].map((part) => Buffer.from(part).toString('base64')).join()}\n`;
}

/** Write-Error points at the line that called the script, which is ours and tells the reader nothing. */
export function withoutBootstrap(errors: string): string {
  return errors.replace(/\nLine \|\n +\d+ \| +\. \$deskwireScript.*\n +\| +~+\n +\| /g, '');
}
