# yaml-language-server: $schema=../schemas/profile.schema.json
# Three tools for a WinForms form with a text box and a button, with no change to the app:
#
#   deskwire serve --profile examples/winforms.profile.yaml --no-builtin-tools --transport streamable-http
#
# A control's id is its Name in the designer.
version: 1
window: Form1

tools:
  GetTextBoxContent:
    description: Returns the text in the form's text box.
    steps:
      - Read: { target: { id: textBox1 } }
        save: content
    returns: ${content}

  SetTextBoxContent:
    description: Replaces the text in the form's text box.
    params:
      newText: { description: The new text. Empty text clears the box }
    steps:
      - Act: { target: { id: textBox1 }, action: set_value, value: "${newText}" }

  ClickButton:
    description: Clicks the form's button.
    steps:
      - Act: { target: { id: button1 } }
