// Every pattern but Text. A method is one request, and a getter reads a property of the pattern's element.
#include "stand-in.h"

#define G(X, Kind, verb, Name, Type) X(IUIAutomation##Kind##Pattern, verb, Name, Kind##Name, Type)
#define ACTION(Kind, Name) \
  METHOD Kind##_##Name(IUIAutomation##Kind##Pattern *self) { \
    return ask(ELEMENT(self), #Kind "." #Name, NULL, NULL, ""); }

ACTION(Invoke, Invoke)
VTABLE(IUIAutomationInvokePattern, Invoke_vtable, .Invoke = Invoke_Invoke)

METHOD Value_SetValue(IUIAutomationValuePattern *self, BSTR value) {
  return ask(ELEMENT(self), "Value.SetValue", NULL, NULL, "s", value);
}
#define ValueProperties(X) \
  G(X, Value, get_, Value, BSTR) \
  G(X, Value, get_, IsReadOnly, BOOL)
ValueProperties(DEFINE)
VTABLE(IUIAutomationValuePattern, Value_vtable, ValueProperties(SLOTS)
       .SetValue = Value_SetValue)

METHOD RangeValue_SetValue(IUIAutomationRangeValuePattern *self, double value) {
  return ask(ELEMENT(self), "RangeValue.SetValue", NULL, NULL, "d", value);
}
#define RangeValueProperties(X) \
  G(X, RangeValue, get_, Value, double) \
  G(X, RangeValue, get_, IsReadOnly, BOOL) \
  G(X, RangeValue, get_, Maximum, double) \
  G(X, RangeValue, get_, Minimum, double) \
  G(X, RangeValue, get_, LargeChange, double) \
  G(X, RangeValue, get_, SmallChange, double)
RangeValueProperties(DEFINE)
VTABLE(IUIAutomationRangeValuePattern, RangeValue_vtable, RangeValueProperties(SLOTS)
       .SetValue = RangeValue_SetValue)

ACTION(Toggle, Toggle)
#define ToggleProperties(X) \
  G(X, Toggle, get_, ToggleState, enum ToggleState)
ToggleProperties(DEFINE)
VTABLE(IUIAutomationTogglePattern, Toggle_vtable, ToggleProperties(SLOTS)
       .Toggle = Toggle_Toggle)

ACTION(SelectionItem, Select)
ACTION(SelectionItem, AddToSelection)
ACTION(SelectionItem, RemoveFromSelection)
#define SelectionItemProperties(X) \
  G(X, SelectionItem, get_, IsSelected, BOOL) \
  G(X, SelectionItem, get_, SelectionContainer, IUIAutomationElement *)
SelectionItemProperties(DEFINE)
VTABLE(IUIAutomationSelectionItemPattern, SelectionItem_vtable, SelectionItemProperties(SLOTS)
       .Select = SelectionItem_Select, .AddToSelection = SelectionItem_AddToSelection, .RemoveFromSelection = SelectionItem_RemoveFromSelection)

#define SelectionProperties(X) \
  G(X, Selection, Get, Selection, IUIAutomationElementArray *) \
  G(X, Selection, get_, CanSelectMultiple, BOOL) \
  G(X, Selection, get_, IsSelectionRequired, BOOL)
SelectionProperties(DEFINE)
VTABLE(IUIAutomationSelectionPattern, Selection_vtable, SelectionProperties(SLOTS))

ACTION(ExpandCollapse, Expand)
ACTION(ExpandCollapse, Collapse)
#define ExpandCollapseProperties(X) \
  G(X, ExpandCollapse, get_, ExpandCollapseState, enum ExpandCollapseState)
ExpandCollapseProperties(DEFINE)
VTABLE(IUIAutomationExpandCollapsePattern, ExpandCollapse_vtable, ExpandCollapseProperties(SLOTS)
       .Expand = ExpandCollapse_Expand, .Collapse = ExpandCollapse_Collapse)

METHOD Scroll_Scroll(IUIAutomationScrollPattern *self,
    enum ScrollAmount across, enum ScrollAmount down) {
  return ask(ELEMENT(self), "Scroll.Scroll", NULL, NULL, "ii", across, down);
}
METHOD Scroll_SetScrollPercent(IUIAutomationScrollPattern *self, double across, double down) {
  return ask(ELEMENT(self), "Scroll.SetScrollPercent", NULL, NULL, "dd", across, down);
}
#define ScrollProperties(X) \
  G(X, Scroll, get_, HorizontalScrollPercent, double) \
  G(X, Scroll, get_, VerticalScrollPercent, double) \
  G(X, Scroll, get_, HorizontalViewSize, double) \
  G(X, Scroll, get_, VerticalViewSize, double) \
  G(X, Scroll, get_, HorizontallyScrollable, BOOL) \
  G(X, Scroll, get_, VerticallyScrollable, BOOL)
ScrollProperties(DEFINE)
VTABLE(IUIAutomationScrollPattern, Scroll_vtable, ScrollProperties(SLOTS)
       .Scroll = Scroll_Scroll, .SetScrollPercent = Scroll_SetScrollPercent)

ACTION(ScrollItem, ScrollIntoView)
VTABLE(IUIAutomationScrollItemPattern, ScrollItem_vtable, .ScrollIntoView = ScrollItem_ScrollIntoView)

METHOD Grid_GetItem(IUIAutomationGridPattern *self,
    int row, int column, IUIAutomationElement **out) {
  return ask_object(ELEMENT(self), "Grid.GetItem", NULL, out, "ii", row, column);
}
#define GridProperties(X) \
  G(X, Grid, get_, RowCount, int) \
  G(X, Grid, get_, ColumnCount, int)
GridProperties(DEFINE)
VTABLE(IUIAutomationGridPattern, Grid_vtable, GridProperties(SLOTS)
       .GetItem = Grid_GetItem)

#define GridItemProperties(X) \
  G(X, GridItem, get_, ContainingGrid, IUIAutomationElement *) \
  G(X, GridItem, get_, Row, int) \
  G(X, GridItem, get_, Column, int) \
  G(X, GridItem, get_, RowSpan, int) \
  G(X, GridItem, get_, ColumnSpan, int)
GridItemProperties(DEFINE)
VTABLE(IUIAutomationGridItemPattern, GridItem_vtable, GridItemProperties(SLOTS))

#define TableProperties(X) \
  G(X, Table, Get, RowHeaders, IUIAutomationElementArray *) \
  G(X, Table, Get, ColumnHeaders, IUIAutomationElementArray *) \
  G(X, Table, get_, RowOrColumnMajor, enum RowOrColumnMajor)
TableProperties(DEFINE)
VTABLE(IUIAutomationTablePattern, Table_vtable, TableProperties(SLOTS))

#define TableItemProperties(X) \
  G(X, TableItem, Get, RowHeaderItems, IUIAutomationElementArray *) \
  G(X, TableItem, Get, ColumnHeaderItems, IUIAutomationElementArray *)
TableItemProperties(DEFINE)
VTABLE(IUIAutomationTableItemPattern, TableItem_vtable, TableItemProperties(SLOTS))

METHOD ItemContainer_FindItemByProperty(IUIAutomationItemContainerPattern *self,
    IUIAutomationElement *after, PROPERTYID id, const VARIANT *value, IUIAutomationElement **out) {
  BY_VALUE(value);
  return ask_object(ELEMENT(self), "ItemContainer.FindItemByProperty", NULL, out, "eiv", after, id, value);
}
VTABLE(IUIAutomationItemContainerPattern, ItemContainer_vtable,
       .FindItemByProperty = (void *)ItemContainer_FindItemByProperty)

ACTION(VirtualizedItem, Realize)
VTABLE(IUIAutomationVirtualizedItemPattern, VirtualizedItem_vtable, .Realize = VirtualizedItem_Realize)

ACTION(Window, Close)
METHOD Window_SetWindowVisualState(IUIAutomationWindowPattern *self, enum WindowVisualState state) {
  return ask(ELEMENT(self), "Window.SetWindowVisualState", NULL, NULL, "i", state);
}
#define WindowProperties(X) \
  G(X, Window, get_, CanMaximize, BOOL) \
  G(X, Window, get_, CanMinimize, BOOL) \
  G(X, Window, get_, IsModal, BOOL) \
  G(X, Window, get_, IsTopmost, BOOL) \
  G(X, Window, get_, WindowVisualState, enum WindowVisualState) \
  G(X, Window, get_, WindowInteractionState, enum WindowInteractionState)
WindowProperties(DEFINE)
VTABLE(IUIAutomationWindowPattern, Window_vtable, WindowProperties(SLOTS)
       .Close = Window_Close, .SetWindowVisualState = Window_SetWindowVisualState)

METHOD LegacyIAccessible_Select(IUIAutomationLegacyIAccessiblePattern *self, LONG flags) {
  return ask(ELEMENT(self), "LegacyIAccessible.Select", NULL, NULL, "i", flags);
}
ACTION(LegacyIAccessible, DoDefaultAction)
METHOD LegacyIAccessible_SetValue(IUIAutomationLegacyIAccessiblePattern *self, LPCWSTR value) {
  return ask(ELEMENT(self), "LegacyIAccessible.SetValue", NULL, NULL, "s", value);
}
#define LegacyIAccessibleProperties(X) \
  G(X, LegacyIAccessible, get_, ChildId, int) \
  G(X, LegacyIAccessible, get_, Role, DWORD) \
  G(X, LegacyIAccessible, get_, State, DWORD) \
  G(X, LegacyIAccessible, Get, Selection, IUIAutomationElementArray *) \
  G(X, LegacyIAccessible, get_, Name, BSTR) \
  G(X, LegacyIAccessible, get_, Value, BSTR) \
  G(X, LegacyIAccessible, get_, Description, BSTR) \
  G(X, LegacyIAccessible, get_, Help, BSTR) \
  G(X, LegacyIAccessible, get_, KeyboardShortcut, BSTR) \
  G(X, LegacyIAccessible, get_, DefaultAction, BSTR)
LegacyIAccessibleProperties(DEFINE)
VTABLE(IUIAutomationLegacyIAccessiblePattern, LegacyIAccessible_vtable, LegacyIAccessibleProperties(SLOTS)
       .Select = LegacyIAccessible_Select, .DoDefaultAction = LegacyIAccessible_DoDefaultAction, .SetValue = LegacyIAccessible_SetValue)

#define CASE(Kind) \
  case UIA_##Kind##PatternId: \
    return new_part(sizeof(Object), &Kind##_vtable, &IID_IUIAutomation##Kind##Pattern, element);

void *new_pattern(Element *element, PATTERNID id) {
  switch (id) {
  CASE(Invoke) CASE(Value) CASE(RangeValue) CASE(Toggle) CASE(SelectionItem) CASE(Selection)
  CASE(ExpandCollapse) CASE(Scroll) CASE(ScrollItem) CASE(Grid) CASE(GridItem) CASE(Table)
  CASE(TableItem) CASE(ItemContainer) CASE(VirtualizedItem) CASE(Window) CASE(LegacyIAccessible)
  default: return new_text_pattern(element);
  }
}
