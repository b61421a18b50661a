# Types a line into Notepad, saves it, and checks the file. It works on a file of its own, and removes it afterwards.
#
#   deskwire run examples/flows/notepad.yaml --param text="Hello from CI" --html report.html
version: 1
description: Notepad saves exactly what was typed
repeatable: true
# Every step names the window by this file, so that no other document can be touched.
window: deskwire-example

params:
  text: Grüße from Deskwire, 007

setup:
  # The byte-order mark makes every Notepad save the file as UTF-8.
  - FileSystem: { mode: write, path: '%TEMP%\deskwire-example.txt', content: "", encoding: utf-8-sig }
  - App:
      mode: launch_executable
      executable: '%SystemRoot%\System32\notepad.exe'
      args: [deskwire-example.txt]
      cwd: "%TEMP%"
    title: Open the file in Notepad

steps:
  - Type: { text: "${text}", clear: true, window: deskwire-example }
  - Shortcut: { shortcut: ctrl+s, window: deskwire-example }
  - FileSystem: { mode: read, path: '%TEMP%\deskwire-example.txt' }
    title: The file holds the text
    expect: { equals: "${text}" }

teardown:
  # Windows 11 opens the file as a tab beside yours, and this closes only that tab.
  - Shortcut: { shortcut: ctrl+w, window: deskwire-example }
    optional: true
    timeout: 0
  - WaitFor: { condition: window_gone, timeout: 0.5 }
    optional: true
  # An older Notepad has no Ctrl+W.
  - App: { mode: close }
    optional: true
    timeout: 0
  - FileSystem: { mode: delete, path: '%TEMP%\deskwire-example.txt' }
