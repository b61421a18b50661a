version: 1
description: Enters one order
params:
  name:
  window:
  pin: { secret: true }
steps:
  - Type: { text: '${name};', window: Editor }
  - { App: { mode: list, name: '${window}' }, expect: handle, timeout: 0, title: The window is open }
  - Type: { text: '${pin};', window: Editor }
