// The two scripts of the self-test. They suit Windows PowerShell 5.1 and PowerShell 7, compile nothing, and are ASCII,
// which 5.1 reads alike under any code page.

export const START_SECONDS = 60;

/**
 * Returns the script that starts the test windows and runs for as long as they live. It closes them and removes their
 * folder even if the server has gone or the windows hang.
 */
export function supervisorScript(folder: string, seconds: number, patterns: boolean): string {
  return String.raw`$ErrorActionPreference = 'Stop'
$folder = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String('${Buffer.from(folder).toString('base64')}'))
$clock = [Diagnostics.Stopwatch]::StartNew()
$limit = ${START_SECONDS}
$open = $false
function Test-Wanted { $clock.Elapsed.TotalSeconds -lt $limit -and [IO.File]::Exists("$folder\windows.ps1") }
try {
  # Windows PowerShell cannot load the modules of a PowerShell 7 that started it.
  $env:PSModulePath = $null
  foreach ($shell in "$env:SystemRoot\System32\WindowsPowerShell\v1.0\powershell.exe", [Diagnostics.Process]::GetCurrentProcess().MainModule.FileName) {
    if (![IO.File]::Exists($shell) -or [IO.File]::Exists("$folder\record.txt") -or !(Test-Wanted)) { continue }
    $start = [Diagnostics.ProcessStartInfo]::new($shell, '-NoProfile -NonInteractive -STA -ExecutionPolicy Bypass -File "' + $folder + '\windows.ps1"${patterns ? ' -Patterns' : ''}')
    $start.UseShellExecute = $false
    $start.CreateNoWindow = $true
    $start.RedirectStandardError = $true
    $child = [Diagnostics.Process]::Start($start)
    $errors = $child.StandardError.ReadToEndAsync()
    while (!$child.WaitForExit(100) -and (Test-Wanted)) {
      if (!$open -and [IO.File]::Exists("$folder\open")) { $open = $true; $limit = ${seconds}; $clock.Restart() }
    }
    if (!$child.HasExited) { $child.Kill(); $null = $child.WaitForExit(5000) }
    if ($errors.Wait(1000)) { [Console]::Error.Write($errors.Result) }
  }
  if ($open -and $clock.Elapsed.TotalSeconds -ge $limit) { 'time limit' }
} finally {
  # A scanner may have a file open for a moment.
  for ($left = 30; $left -and [IO.Directory]::Exists($folder); $left--) {
    try { [IO.Directory]::Delete($folder, $true) } catch { [Threading.Thread]::Sleep(100) }
  }
  if (![IO.Directory]::Exists($folder)) { 'removed' }
}`;
}

/** This script shows both test windows on one thread, and logs each of their events to record.txt. */
export const WINDOWS_SCRIPT = String.raw`param([switch]$Patterns, [switch]$OwnThread)
$ErrorActionPreference = 'Stop'
if (!$OwnThread) {
  # Loading WPF makes the process aware of DPI. A thread from before that would still answer MSAA in scaled pixels.
  Add-Type -AssemblyName PresentationFramework, WindowsFormsIntegration, System.Windows.Forms, System.Drawing
  $null = [Windows.Controls.Canvas]::new()
  $runspace = [runspacefactory]::CreateRunspace()
  $runspace.ApartmentState = 'STA'
  $runspace.Open()
  $thread = [powershell]::Create()
  $thread.Runspace = $runspace
  $null = $thread.AddCommand($PSCommandPath).AddParameter('Patterns', $Patterns).AddParameter('OwnThread').Invoke()
  [Environment]::Exit(0)
}
# This encoding does not throw at half a surrogate pair, which a field holds between two keys.
$record = [IO.StreamWriter]::new([IO.File]::Open("$PSScriptRoot\record.txt", 'Append', 'Write', 'ReadWrite, Delete'), [Text.UTF8Encoding]::new($false))
function Note($line) { $record.Write([string]$line + [char]10); $record.Flush() }
Note "shell $($PSVersionTable.PSVersion.Major).$($PSVersionTable.PSVersion.Minor)"
$id = $PSScriptRoot.Substring($PSScriptRoot.LastIndexOf('-') + 1)
$random = [Random]::new()

$wpf = [Windows.Markup.XamlReader]::Parse(@'
<Window xmlns="http://schemas.microsoft.com/winfx/2006/xaml/presentation" Width="330" Height="390" FontFamily="Tahoma" ShowActivated="False">
  <StackPanel Name="Panel" Margin="8">
    <TextBox Name="Field" Margin="0,2" />
    <Button Name="Go" Content="Go" Margin="0,2" />
    <UniformGrid Name="More" Columns="2" Height="280">
      <StackPanel Margin="2">
        <UniformGrid Rows="1" Margin="0,2">
          <CheckBox Name="Tick" Content="Tick" /><CheckBox Name="Old" Content="Old" /><Button Name="Ask" Content="Ask" />
        </UniformGrid>
        <Slider Name="Level" Maximum="10" Margin="0,2" />
        <ComboBox Name="Drink" Margin="0,2"><ComboBoxItem Content="Tea" /><ComboBoxItem Content="Milk" /></ComboBox>
        <Expander Name="Fold"><TextBlock Text="Inside" /></Expander>
      </StackPanel>
      <StackPanel Margin="2">
        <RichTextBox Name="Page" Height="40" />
        <ScrollViewer Name="Scroller" Height="80" Margin="0,4"><Button Name="Far" Content="Far" Margin="0,200,0,0" /></ScrollViewer>
      </StackPanel>
      <ListBox Name="Rows" Margin="2" />
      <DataGrid Name="Sheet" Margin="2" AutoGenerateColumns="False" IsReadOnly="True">
        <DataGrid.Columns><DataGridTextColumn Header="Word" Binding="{Binding Mode=OneWay}" /></DataGrid.Columns>
      </DataGrid>
    </UniformGrid>
  </StackPanel>
</Window>
'@)
$wpf.Title = "Deskwire self-test WPF $id"
$w = @{}
foreach ($name in 'Panel', 'Field', 'Go', 'More', 'Tick', 'Old', 'Ask', 'Level', 'Drink', 'Fold', 'Page', 'Scroller', 'Far', 'Rows', 'Sheet') {
  $w[$name] = $wpf.FindName($name)
  [Windows.Automation.AutomationProperties]::SetName($w[$name], $name)
}
foreach ($number in 1..200) { $null = $w.Rows.Items.Add("Row $number") }
if (!$Patterns) { $w.Panel.Children.Remove($w.More); $wpf.Height = 130 }
$w.Field.add_TextChanged({ Note "wpf text $($w.Field.Text)" })
$w.Go.add_Click({ Note 'wpf click' })
$w.Tick.add_Checked({ Note 'wpf checked' })
$w.Old.add_Checked({ Note 'wpf default action' })
$w.Ask.add_Click({
  $dialog = [Windows.Window]::new()
  $dialog.Title = "Deskwire self-test dialog $id"
  $dialog.Owner = $wpf; $dialog.WindowStartupLocation = 'CenterOwner'; $dialog.Width = 240; $dialog.Height = 120
  $null = $dialog.ShowDialog()
  Note 'dialog closed'
})
$w.Level.add_ValueChanged({ Note "wpf level $($w.Level.Value)" })
$w.Drink.add_SelectionChanged({ Note "wpf drink $($w.Drink.SelectedIndex)" })
$w.Fold.add_Expanded({ Note 'wpf expanded' })
$w.Fold.add_Collapsed({ Note 'wpf collapsed' })
$w.Scroller.add_ScrollChanged({ if ($w.Scroller.VerticalOffset -gt 0) { Note 'wpf scrolled' } })
$w.Rows.add_SelectionChanged({ Note "wpf row $($w.Rows.SelectedItem)" })
$wpf.Show()
$source = [Windows.PresentationSource]::FromVisual($wpf)
# Neither framework has an event for WM_MOUSEHWHEEL.
$source.AddHook({ if ($args[1] -eq 0x20E) { Note "wpf wheel $(if ($args[2].ToInt64() -band 0x80000000L) { 'left' } else { 'right' })" }; [IntPtr]::Zero })
[Windows.Forms.Integration.ElementHost]::EnableModelessKeyboardInterop($wpf)

$scale = $source.CompositionTarget.TransformToDevice.M11
[Windows.Forms.Application]::EnableVisualStyles()
[Windows.Forms.Application]::add_ThreadException({ [Console]::Error.WriteLine($args[1].Exception.Message) })
$form = [Windows.Forms.Form]::new()
$form.Text = "Deskwire self-test WinForms $id"
$form.Font = [Drawing.Font]::new('Tahoma', [single](12 * $scale), [Drawing.GraphicsUnit]::Pixel)
$form.ClientSize = [Drawing.Size]::new(480 * $scale, 350 * $scale)
function Add-Control($type, $name, $left, $top, $width, $height) {
  $control = New-Object "Windows.Forms.$type"
  $control.Name = $name
  $control.AccessibleName = $name
  $control.AutoSize = $false
  $control.SetBounds($left * $scale, $top * $scale, $width * $scale, $height * $scale)
  $form.Controls.Add($control)
  $control
}
$notice = Add-Control Label notice 8 326 464 20
# A double click on a label would put its text on the clipboard.
$pad = Add-Control PictureBox pad 8 32 148 64
$drop = Add-Control Label drop 166 32 148 64
$first = Add-Control TextBox first 324 32 148 24
$second = Add-Control TextBox second 324 66 148 24
$list = Add-Control ListBox list 8 104 148 90
$tree = Add-Control TreeView tree 166 104 148 90
$table = Add-Control ListView table 324 104 148 90
$combo = Add-Control ComboBox combo 8 202 148 24
$slider = Add-Control TrackBar slider 8 234 148 36
$tabs = Add-Control TabControl tabs 8 276 148 44
$button = Add-Control Button button 166 202 148 28
$check = Add-Control CheckBox check 166 238 148 24
$radio = Add-Control RadioButton radio 166 268 148 24
$grid = Add-Control DataGridView grid 324 202 148 90
$menu = [Windows.Forms.MenuStrip]::new()
$form.Controls.Add($menu)

$notice.Text = 'Please leave the mouse and keyboard alone. Close this window to stop.'
foreach ($control in $drop, $button, $check, $radio) { $control.Text = $control.Name }
$pad.AccessibleRole = 'Graphic'
$drop.BorderStyle = 'FixedSingle'
$list.SelectionMode = 'MultiExtended'
$list.Items.AddRange(@('Ash', 'Elm', 'Oak') + (1..20 | ForEach-Object { "Tree $_" }))
$null = $tree.Nodes.Add('Branch').Nodes.Add('Leaf')
$tree.add_AfterExpand({ Note 'expanded' })
$table.View = 'Details'
$null = $table.Columns.Add('Word', [int](120 * $scale)), $table.Items.Add('none')
$combo.DropDownStyle = 'DropDownList'
$combo.Items.AddRange(@('Tea', 'Milk'))
$tabs.TabPages.Add('One'); $tabs.TabPages.Add('Two')
$grid.AllowUserToAddRows = $false; $grid.RowHeadersVisible = $false; $grid.ColumnHeadersHeightSizeMode = 'AutoSize'
$null = $grid.Columns.Add('word', 'Word'), $grid.Rows.Add()

$pad.add_MouseDown({ Note "down $($_.Button) $($_.Clicks) $($_.X - ($pad.Width -shr 1)) $($_.Y - ($pad.Height -shr 1))" })
$pad.add_MouseMove({ if ([Math]::Abs($_.X - $pad.Width / 2) -lt 3 -and [Math]::Abs($_.Y - $pad.Height / 2) -lt 3) { Note 'hover' } })
$pad.add_MouseUp({ if ($drop.Bounds.Contains($pad.Left + $_.X, $pad.Top + $_.Y)) { Note 'dropped' } })
$list.add_MouseWheel({ Note "wheel $([Math]::Sign($_.Delta))" })
$first.add_KeyDown({ if ($_.Control -or $_.Shift) { Note "key $([int]$_.KeyCode) ctrl=$($_.Control) shift=$($_.Shift)" } })
$script:win = $false
$first.add_KeyDown({ if ($_.KeyCode -eq 'LWin') { $script:win = $true } elseif ($script:win) { Note "win $($_.KeyCode)" } })
$first.add_KeyUp({ if ($_.KeyCode -eq 'LWin') { $script:win = $false; Note 'win up' } })
$first.add_TextChanged({ Note "first $($first.Text)" })
$second.add_TextChanged({ Note "second $($second.Text)" })
$list.add_SelectedIndexChanged({ Note "list $($list.SelectedItems -join ',')" })
$combo.add_SelectedIndexChanged({ Note "combo $($combo.Text)" })
$slider.add_ValueChanged({ Note "slider $($slider.Value)" })
$tabs.add_SelectedIndexChanged({ Note "tab $($tabs.SelectedIndex)" })
$button.add_Click({ Note 'button' })
$check.add_CheckedChanged({ Note "check $($check.Checked)" })
$radio.add_CheckedChanged({ Note "radio $($radio.Checked)" })
$menu.Items.Add('Menu').DropDownItems.Add('Command').add_Click({ Note 'menu' })
$form.add_Resize({ Note "state $($form.WindowState)" })
$form.add_Shown({ [IO.File]::WriteAllText("$PSScriptRoot\open", ''); Note 'ready' })
$wpf.add_Closed({ $form.Close() })

function Reset-Windows {
  foreach ($left in @($wpf.OwnedWindows)) { $left.Close() }
  $word = "word$($random.Next(100000, 999999))"
  $pad.BackColor = [Drawing.Color]::FromArgb($random.Next(120, 250), $random.Next(120, 250), $random.Next(120, 250))
  $first.Text = ''; $second.Text = ''; $combo.SelectedIndex = 0; $slider.Value = 0; $tabs.SelectedIndex = 0
  $check.Checked = $false; $radio.Checked = $false; $list.ClearSelected(); $list.TopIndex = 0; $tree.CollapseAll()
  $table.Items[0].Text = $word; $grid.Rows[0].Cells[0].Value = $word
  $w.Field.Text = ''; $w.Tick.IsChecked = $false; $w.Old.IsChecked = $false
  $w.Level.Value = 0; $w.Drink.SelectedIndex = 0; $w.Fold.IsExpanded = $false
  $w.Rows.SelectedIndex = -1; $w.Rows.ScrollIntoView('Row 1'); $w.Scroller.ScrollToTop()
  $w.Page.Document.Blocks.Clear(); $w.Page.AppendText($word)
  $w.Sheet.Items.Clear(); $null = $w.Sheet.Items.Add($word)
  $form.Refresh()
  $screens = $form.Handle, $source.Handle | ForEach-Object { [Windows.Forms.Screen]::FromHandle($_).DeviceName.Trim([char]0) }
  Note "reset $word $($pad.BackColor.R) $($pad.BackColor.G) $($pad.BackColor.B) $screens"
}
$script:round = 0
$timer = [Windows.Forms.Timer]::new()
$timer.add_Tick({
  if ([IO.File]::Exists("$PSScriptRoot\round-$script:round")) { $script:round++; Reset-Windows }
})
$timer.Start()
[Windows.Forms.Application]::Run($form)
`;
