# Drafted from "Fixture Cphc0f". Delete the tools that you do not need, and rename the rest.

version: 1
window: Fixture Cphc0f
tools:
  ClickSubmit:
    description: Clicks the Button "Submit".
    steps:
      - Act: { target: { id: '1', name: Submit, type: Button } }

  GetName:
    description: Returns the text of the Edit "Name".
    steps:
      - check: { target: { id: '102', name: 'Name:', type: Edit } }
        save: value
    returns: ${value}

  SetName:
    description: Replaces the text of the Edit "Name".
    params:
      text: { description: The new text }
    steps:
      - Act: { target: { id: '102', name: 'Name:', type: Edit }, action: set_value, value: '${text}' }

  EnterPassword:
    description: Fills in the Edit "Password", with the password that the server has.
    params:
      password: { env: FLOW_PASSWORD }
    steps:
      - Act: { target: { id: '104', name: 'Password:', type: Edit }, action: set_value, value: '${password}' }

  GetSerial:
    description: Returns the text of the Edit "Serial".
    steps:
      - check: { target: { id: '106', name: 'Serial:', type: Edit } }
        save: value
    returns: ${value}

  GetNotes:
    description: Returns the text of the Edit "Notes".
    steps:
      - check: { target: { id: '108', name: 'Notes:', type: Edit } }
        save: value
    returns: ${value}

  SetNotes:
    description: Replaces the text of the Edit "Notes".
    params:
      text: { description: The new text }
    steps:
      - Act: { target: { id: '108', name: 'Notes:', type: Edit }, action: set_value, value: '${text}' }

  GetIAgree:
    description: Tells whether the CheckBox "I agree" is checked.
    steps:
      - Find: { name: I agree, control_type: CheckBox, limit: 1 }

  SetIAgree:
    description: Checks or unchecks the CheckBox "I agree".
    params:
      checked: { type: boolean }
    steps:
      - Act: { target: { id: '110', name: I agree, type: CheckBox }, action: toggle, value: '${checked}' }

  GetColour:
    description: Returns the text of the ComboBox "Colour".
    steps:
      - check: { target: { id: '112', name: 'Colour:', type: ComboBox } }
        save: value
    returns: ${value}

  SelectColour:
    description: Selects an item of the ComboBox "Colour".
    params:
      item: { description: Its whole name }
    steps:
      - Act: { target: { id: '112', name: 'Colour:', type: ComboBox }, action: select, value: '${item}' }

  GetVolume:
    description: Returns the number of the Slider "Volume".
    steps:
      - check: { target: { id: '114', name: 'Volume:', type: Slider } }
        save: value
    returns: ${value}

  SetVolume:
    description: Sets the Slider "Volume" to a number.
    params:
      number: { type: number }
    steps:
      - Act: { target: { id: '114', name: 'Volume:', type: Slider }, action: set_range, value: '${number}' }

  ClickAsk:
    description: Clicks the Button "Ask…".
    steps:
      - Act: { target: { id: '115', name: Ask…, type: Button } }

  ClickApply:
    description: Clicks the Button "Apply".
    steps:
      - Act: { target: { id: '116', name: Apply, type: Button } }

  ReadItems:
    description: Returns the first 200 rows of the List "Items".
    steps:
      - Read: { target: { id: '118', name: 'Items:', type: List } }

  SelectItems:
    description: Selects an item of the List "Items".
    params:
      item: { description: Its whole name }
    steps:
      - Act: { target: { id: '118', name: 'Items:', type: List }, action: select, value: '${item}' }
