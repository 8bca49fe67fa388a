<?xml version="1.0" encoding="UTF-8"?>
<!-- The main window fills the tab. Dialogs can be moved, resized and closed. There are no menus, keys or desktops. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme>
    <titleLayout>LC</titleLayout>
    <keepBorder>no</keepBorder>
  </theme>
  <desktops><number>1</number></desktops>
  <keyboard/>
  <mouse>
    <context name="Client Titlebar">
      <mousebind button="Left" action="Press"><action name="Focus"/><action name="Raise"/></mousebind>
    </context>
    <context name="Titlebar">
      <mousebind button="Left" action="Drag"><action name="Move"/></mousebind>
    </context>
    <context name="Top Left Right Bottom TLCorner TRCorner BLCorner BRCorner">
      <mousebind button="Left" action="Drag"><action name="Resize"/></mousebind>
    </context>
    <context name="Close">
      <mousebind button="Left" action="Click"><action name="Close"/></mousebind>
    </context>
  </mouse>
  <applications>
    <application role="main">
      <decor>no</decor>
      <maximized>yes</maximized>
    </application>
  </applications>
</openbox_config>
