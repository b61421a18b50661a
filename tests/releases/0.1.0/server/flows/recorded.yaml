version: 1
name: recorded
window: Editor
steps:
  - Type:
      window: Editor
      text: 'Grüße: 007'
  - Shortcut:
      shortcut: ctrl+s
      window: Editor
  - Move:
      from_loc: { offset: [ 10, 20 ] }
      loc: { offset: [ 200, 200 ] }
      drag: true
